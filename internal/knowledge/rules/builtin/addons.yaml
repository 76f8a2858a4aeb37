# What the common add-ons and the clouds behind them write into events and conditions.
version: 1
signatures:
  - id: address-pool-empty
    pattern: 'Failed to allocate IP for \S+ (?:no available IPs|.*is not allowed in config|can.t change sharing key)|no enabled CiliumLoadBalancerIPPools? that match|no (?:more )?IPs? available in (?:the )?pool|ran out of allocatable IPs'
    cause: insufficient_resources.addresses
    rank: outer
    title: no address pool has an address for it
    fix: Add a pool that covers it, widen the pool, or free an address.
    matches: ['Failed to allocate IP for "shop/web": no available IPs']
    ignores: ['Assigned IP ["192.0.2.4"]']
  - id: load-balancer-lacks
    pattern: 'no certificate found for host:? (?P<what>[\w.*-]+)|(?P<what>CertificateNotFound)|couldn.t auto-discover (?P<what>subnets)|(?P<what>subnets) count less than minimal required|no (?P<what>subnets|security groups) (?:exist|matched|found)|(?P<what>SubnetSelector|SecurityGroupSelector|AMISelector) did not match any'
    cause: missing_reference.external
    title: the cloud has nothing that fits it ({what})
    fix: Create or tag what the error names, or name it in the object itself.
    matches: ['Failed build model due to ingress: shop/web: no certificate found for host: shop.example.com', 'SubnetSelector did not match any Subnets']
    ignores: ['discovered 3 subnets']
  - id: acme-self-check
    pattern: 'Waiting for (?P<kind>HTTP-01|DNS-01) challenge propagation: (?P<error>wrong status code ''\d+''|did not get expected response|DNS record for \S+ not yet propagated)'
    cause: no_progress.challenge
    title: 'its {kind} challenge cannot be seen from outside: {error}'
    fix: Make the name lead to this cluster's ingress of the solver's class, or to the zone that the solver writes to.
    matches: ["Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'"]
    ignores: ['Waiting for HTTP-01 challenge propagation: failed to perform self check GET request: dial tcp 192.0.2.4:80: i/o timeout']
  - id: acme-rejected
    pattern: 'urn:ietf:params:acme:error:(?P<code>rejectedIdentifier|invalidEmail|invalidContact|malformed|caa)|no configured challenge solvers can be used'
    cause: invalid_spec.acme
    permanent: true
    title: the certificate cannot be ordered as it is asked for ({code|no solver fits})
    matches: ['400 urn:ietf:params:acme:error:rejectedIdentifier: Cannot issue for "a.local"']
    ignores: ['429 urn:ietf:params:acme:error:rateLimited']
  - id: project-forbids
    pattern: 'not permitted in project ''?(?P<project>[\w.-]+)|do not match any of the allowed destinations in project ''(?P<project>[\w.-]+)|one or more synchronization tasks are not valid.*not permitted|cross-namespace references have been blocked|not permitted by any ReferenceGrant|is not allowed from namespace'
    cause: forbidden.project
    permanent: true
    title: the rules of {project|its project or namespace} do not allow it
    fix: Allow that source, destination or reference where the error says, or change the object to one that is allowed.
    matches: ["application repo https://git.example.com/a is not permitted in project 'shop'", 'helm repos https://charts.example.com are not permitted in project ''shop''']
    ignores: ['synced in project shop']
  - id: bundle-unsatisfiable
    pattern: 'constraints not satisfiable|incompatible dependencies|incompatible Crossplane version'
    cause: version_mismatch.dependencies
    title: no set of versions satisfies its dependencies
    matches: ['constraints not satisfiable: no operators found in channel stable']
    ignores: ['all constraints satisfied']
  - id: identity-not-trusted
    pattern: 'Not authorized to perform sts:AssumeRoleWithWebIdentity|No OpenIDConnect provider found|No matching federated identity record|service account name not authorized|namespace not authorized|invalid role name "'
    cause: forbidden.trust
    rank: outer
    title: the role that it asks for does not trust its ServiceAccount
    fix: Make the role's trust policy name this cluster's issuer and the pod's namespace and ServiceAccount exactly.
    matches: ['WebIdentityErr: failed to retrieve credentials caused by: AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity']
    ignores: ['assumed role with web identity']
  - id: cloud-api-disabled
    pattern: 'API has not been used in project|SERVICE_DISABLED|MissingSubscriptionRegistration|OptInRequired|BILLING_DISABLED'
    cause: forbidden.disabled
    rank: outer
    title: the cloud service that it calls is not enabled for this account
    fix: Enable the service that the error names.
    matches: ['googleapi: Error 403: Cloud DNS API has not been used in project 1 before or it is disabled']
    ignores: ['the API is enabled']
  - id: storage-pool-full
    pattern: 'insufficient storage|No available disk candidates|not enough (?:free )?space|insufficient free space'
    cause: disk_full.pool
    rank: vague
    title: its storage has no room
    matches: ['replica scheduling failed: insufficient storage']
    ignores: ['storage is sufficient']
  - id: volume-request-unsupported
    pattern: 'Volume capabilities \S+ not supported|(?:only support|Only AccessModes\[)\w* ?ReadWriteOnce|multi.node access modes are only supported|unsupported access mode|claim\.? ?(?:spec\.)?Selector is not supported'
    cause: volume_unbound.unsupported
    rank: outer
    permanent: true
    title: its class cannot make a volume of the kind that it asks for
    fix: Ask for ReadWriteOnce, or use a class that is backed by a shared file system.
    matches: ['rpc error: code = InvalidArgument desc = Volume capabilities MULTI_NODE_MULTI_WRITER not supported.']
    ignores: ['volume capabilities are supported']
  - id: runtime-handler-absent
    pattern: 'no runtime for "(?P<handler>[^"]+)" is configured|failed to find runtime handler (?P<handler>\S+)|(?:AppArmor profile|seccomp profile) "?(?P<handler>[^"\s]+)"?.* (?:is not loaded|no such file or directory)|(?:runtime handler|RuntimeHandler) "(?P<handler>[^"]+)" not supported|(?:unable to load local|failed to load seccomp) profile "?(?P<handler>[^"\s]+)|apparmor profile not found (?P<handler>\S+)|unable to retrieve OCI runtime error .*(?:fork/exec |exec: ")(?P<handler>[^\s:"]+)'
    cause: missing_reference.on_node
    rank: outer
    title: its node's runtime has no {handler}
    fix: Set {handler} up on the node, or keep the pod to the nodes that have it.
    wrong_if: If the node has it, the pod spells its name differently or the runtime has not loaded it.
    matches: ['failed to get sandbox runtime: no runtime for "nvidia" is configured', 'OCI runtime create failed: unable to retrieve OCI runtime error (open /run/a/log.json: no such file or directory): fork/exec /usr/bin/gpu-runtime: no such file or directory']
    ignores: ['using runtime "runc"']
  - id: creation-result-unknown
    pattern: 'cannot determine creation result'
    cause: conflict.create_pending
    permanent: true
    title: its provider stopped while creating it, and cannot tell whether the outside resource exists
    fix: Look for the resource at the provider, set crossplane.io/external-name if it is there, and remove the annotation crossplane.io/external-create-pending.
    matches: ['cannot determine creation result - remove the crossplane.io/external-create-pending annotation if it is safe to proceed']
    ignores: ['creation result is success']
  - id: security-groups-ambiguous
    pattern: 'Multiple tagged security groups found|expected exactly one securityGroup tagged with'
    cause: bad_config.cloud_tags
    title: its nodes do not have exactly one security group with the cluster's tag
    fix: Keep the tag kubernetes.io/cluster/NAME on one security group of each node.
    matches: ['Multiple tagged security groups found for instance i-1']
    ignores: ['found the tagged security group sg-1']
  - id: target-needs-node-port
    pattern: 'TargetGroup port is empty'
    cause: invalid_spec.target_type
    permanent: true
    title: its Service has no node port for the load balancer to send to
    fix: Make the Service a NodePort, or set the annotation alb.ingress.kubernetes.io/target-type to ip.
    matches: ['TargetGroup port is empty. Are you using the correct service type?']
    ignores: ['TargetGroup port is 30080']
  - id: restore-too-small
    pattern: 'requested volume size \d+ is less than the size (?P<size>\d+) for the source snapshot'
    cause: volume_unbound.too_small
    rank: outer
    permanent: true
    title: it asks for less than the {size} bytes of its snapshot
    fix: Make the claim again with at least the snapshot's size.
    matches: ['requested volume size 1073741824 is less than the size 2147483648 for the source snapshot nightly']
    ignores: ['requested volume size 1073741824']
