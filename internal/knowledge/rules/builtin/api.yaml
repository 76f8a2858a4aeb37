# What the API server, its webhooks and the controllers behind it say.
version: 1
signatures:
  - id: webhook-call-failed
    pattern: 'failed calling (?:admission )?webhook \\?"(?P<webhook>[^"\\]+)|conversion webhook for (?P<webhook>\S+), Kind=\w+ failed'
    cause: webhook_unavailable
    rank: outer
    title: the API server cannot call the webhook {webhook}
    explanation: The webhook fails closed, so the writes that it covers are refused.
    matches: ['Internal error occurred: failed calling webhook "hook.example.com": failed to call webhook: Post "https://hook.ops.svc:443/validate?timeout=10s": dial tcp 10.96.4.2:443: connect: connection refused']
    ignores: ['admission webhook "hook.example.com" denied the request: no owner label']
  - id: webhook-denied
    pattern: 'admission webhook \\?"(?P<policy>[^"\\]+)\\?" denied the request|ValidatingAdmissionPolicy ''(?P<policy>[^'']+)''.* denied request'
    cause: admission_denied
    rank: outer
    permanent: true
    title: '{policy} refuses it'
    matches: ['admission webhook "validate.example.com" denied the request: image tag latest is not allowed']
    ignores: ['registered admission webhook "validate.example.com"']
  - id: pod-security
    pattern: 'violates PodSecurity \\?"(?P<level>[^"\\]+)'
    cause: admission_denied.pod_security
    rank: outer
    permanent: true
    title: Pod Security level {level} refuses its pods
    fix: 'Set the fields that the message lists, or lower the enforce label of the namespace: kubectl get namespace {namespace} --show-labels'
    matches: ['pods "web-1" is forbidden: violates PodSecurity "restricted:latest": allowPrivilegeEscalation != false']
    ignores: [{line: 'would violate PodSecurity "restricted:latest": runAsNonRoot != true', why: only a warning}]
  - id: security-policy
    pattern: 'unable to validate against any (?P<policy>security context constraint|pod security policy)|(?P<policy>PodSecurityPolicy): unable to admit|disallowed by cluster policy|no providers available to validate pod request|GKE Warden (?:constraints violations|rejected)|image policy webhook backend denied|not allowed in Autopilot|pod node label selector (?:labels )?conflicts? with its namespace|pod tolerations .* conflict with its \w+ whitelist|is not allowed because service account \S+ does not reference that secret'
    cause: admission_denied
    rank: outer
    permanent: true
    title: no {policy|cluster policy} admits its pods
    matches: ['pods "web-" is forbidden: unable to validate against any security context constraint: [provider "anyuid": Forbidden]', 'pods "web-" is forbidden: no providers available to validate pod request', 'pods "web-" is forbidden: pod node label selector conflicts with its namespace node label selector']
    ignores: ['validated against security context constraint restricted']
  - id: namespace-terminating
    pattern: 'unable to create new content in namespace (?P<name>\S+) because it is being terminated'
    cause: finalizer
    title: namespace {name} is still being deleted
    matches: ['secrets "x" is forbidden: unable to create new content in namespace ci because it is being terminated']
    ignores: ['created namespace ci']
  - id: kind-not-served
    pattern: 'no matches for kind \\?"(?P<api>\w+)\\?" in (?:version|group) \\?"(?P<version>[^"\\]+)(?:\\?"\s+ensure CRDs are installed)?|(?:(?:list|watch|get) \*?(?P<api>[\w./]+): )?the server could not find the requested resource(?: \(\w+ (?P<api>[\w.-]+))?|doesn.t have a resource type "(?P<api>[^"]+)|could not find (?P<api>\S+/\w+) for requested resource|ensure CRDs are installed|CRDs? (?:are|is) (?:missing|not installed)|if kind is a CRD, it should be installed|no matches for (?P<version>\S+), Resource=|(?P<api>Gateway API) CRDs do not seem to be present|The Kubernetes API could not find (?:version \S+ of )?(?P<api>\S+)|apiVersion \S+ is not available|contains removed kubernetes api\(s\)'
    cause: api_missing
    title: the cluster does not serve {api|a kind that it needs} ({version|at that version})
    matches: ['no matches for kind "PodSecurityPolicy" in version "policy/v1beta1"', 'failed to list *v1beta1.Ingress: the server could not find the requested resource', 'the Gateway API CRDs do not seem to be present', 'current release manifest contains removed kubernetes api(s) for this kubernetes version']
    ignores: ['no matches for selector app=web']
  - id: aggregated-api-down
    pattern: 'the server is currently unable to handle the request(?: \(\w+ \w+\.(?P<group>[\w.-]+))?|unable to retrieve the complete list of server APIs: (?P<group>[\w.-]+)|stale GroupVersion discovery|failing or missing response from'
    cause: api_unavailable
    title: the API {group|that it needs} does not answer
    fix: 'Find the API that is not Available, and repair or delete it: kubectl get apiservices'
    matches: ['the server is currently unable to handle the request (get pods.metrics.k8s.io)']
    ignores: ['the server is ready to handle requests']
  - id: etcd-unavailable
    pattern: 'etcdserver: (?P<error>request timed out|leader changed|no leader|too many requests)|server was unable to return a response in the time allotted'
    cause: api_unavailable
    title: 'the API server or etcd is struggling: {error|no answer in time}'
    matches: ['Failed to update lock: etcdserver: request timed out']
    ignores: ['etcdserver: published member to cluster']
  - id: immutable-field
    pattern: '(?P<field>\b(?:spec|data|roleRef|parameters|type)\b[\w.\[\]]*): (?:Invalid value|Forbidden): .*(?:is immutable|may not change once set|cannot change roleRef|updates to \w+ are forbidden|can not be less than)|updates to statefulset spec for fields other than|pod updates may not change fields|field is immutable|cannot (?:make changes to|update|change) immutable|requires replacing it|lifecycle\.prevent_destroy|only dynamically provisioned pvc can be resized|[Ii]mmutable (?:Spec )?fields? (?:has|have) been modified|cannot (?:be )?(?:changed|modified|updated) (?:after|once)|(?:disk|storage|volume) (?:shrink|size decrease)\w* is not|pod updates may not add or remove containers|doesn''t support update'
    cause: immutable_field
    permanent: true
    title: '{field|a field} cannot be changed in place'
    matches: ['Deployment.apps "web" is invalid: spec.selector: Invalid value: {"app":"web"}: field is immutable', "Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden", 'Resource a has lifecycle.prevent_destroy set', 'async update failed: doesn''t support update']
    ignores: ['spec.replicas: Invalid value: -1: must be greater than or equal to 0']
  - id: spec-rejected
    pattern: '(?P<object>[\w.]+ \\?"[^"\\]+\\?") is invalid: \[?(?P<field>[\w.\[\]-]*)|error validating data|strict decoding error|field not declared in schema|cannot be handled as a \w+|failed to create typed patch|Too long: m\w+ (?:have at most|not be more than)|Request entity too large|etcdserver: request is too large'
    cause: invalid_spec
    permanent: true
    title: the API server rejects {field|a field} of {object|an object}
    matches: ['Service "web" is invalid: spec.ports[0].nodePort: Invalid value: 80: provided port is not in the valid range']
    ignores: ['the cache is invalid']
  - id: request-rejected
    pattern: 'InvalidParameter|ValidationException|ValidationError|MalformedPolicyDocument|InvalidRequest|code = InvalidArgument|400 Bad Request|(?:status(?: ?code)?|Error)[:= ]+400\b|invalid (?:spec|schedule)|unparseable schedule|validation failed|is not supported for|unsupported value|must be one of'
    cause: invalid_spec
    rank: vague
    title: its spec is rejected
    matches: ['api error InvalidParameterCombination: Cannot find version 9.9 for postgres']
    ignores: ['validation passed']
  - id: manifest-not-rendered
    pattern: 'kustomize build.* failed|error converting YAML to JSON|YAML parse error on|values don.t meet the specifications|execution error at \(|template: \S+ executing|accumulating resources|variable substitution failed|may not add resource with an already registered id|unable to build kubernetes objects from release manifest: error (?:parsing|validating)|mapping key \S+ already defined|Object ''Kind'' is missing|FailedPrecondition desc = Failed to unmarshal|failed to unmarshal manifest'
    cause: invalid_spec.render
    permanent: true
    title: its manifests cannot be rendered
    fix: Render the same revision on your own machine, and correct what the error points at.
    matches: ['template: web/templates/a.yaml:7:3: executing "web" at <.Values.a.b>: nil pointer evaluating interface {}.b', 'rpc error: code = FailedPrecondition desc = Failed to unmarshal "web.yaml": <nil>']
    ignores: ['kustomize build finished']
  - id: source-path-absent
    pattern: '(?P<what>[\w./-]+): app path does not exist|kustomization path not found(?:: stat (?P<what>\S+):)?|unable to resolve ''(?P<what>[^'']+)'' to a commit|couldn.t find remote ref "?(?P<what>[^"\s]+)|no chart (?:name |version )?found(?: for (?P<what>\S+))?|no ''(?P<what>[^'']+)'' chart with version|chart "(?P<what>[^"]+)"(?: version "[^"]+"| matching \S+)? not found|repository not found|(?:<path to cached source>|/tmp/kustomization-\d+)/(?P<what>\S+): no such file or directory|could not locate a version matching provided version string ?(?P<what>\S*)|found in Chart\.yaml, but missing in charts/ directory: (?P<what>\S+)'
    cause: missing_reference.source
    rank: outer
    permanent: true
    title: '{what|what it points at} does not exist in its source'
    fix: Point it at a path, revision or version that exists, or restore {what|the missing one}.
    matches: ['Manifest generation error: deploy/prod: app path does not exist', "no 'web' chart with version matching '9.x' found", 'could not locate a version matching provided version string 9.x']
    ignores: ['app path deploy/prod was rendered']
  - id: key-absent
    pattern: 'couldn.t find key (?P<key>\S+) in (?P<kind>Secret|ConfigMap) [\w-]+/(?P<name>[\w.-]+)|references non-existent (?P<kind>secret|config) key: (?P<key>\S+)'
    cause: missing_reference.key
    permanent: true
    title: '{kind} {name|of its volume} has no key {key}'
    fix: Add the key {key}, or refer to the key that holds the value.
    matches: ["couldn't find key url in ConfigMap shop/settings"]
    ignores: ['found key url in ConfigMap shop/settings']
  - id: object-absent
    pattern: '\b(?P<kind>[a-z][a-z0-9-]*)(?:\.[a-z0-9.-]+)? \\?["''](?:[\w-]+/)?(?P<name>[\w.:-]+)\\?["''] (?:not found|does not exist|was not found)|non-existent (?P<kind>persistentvolume) "(?P<name>[^"]+)|no (?P<kind>PriorityClass) with name (?P<name>\S+) was found'
    cause: missing_reference
    title: '{kind} {name} does not exist'
    fix: Create {name}, or correct the name by which it is referred to.
    matches: ['MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found', 'storageclass.storage.k8s.io "fast" not found']
    ignores: ['exec: "serve": executable file not found in $PATH']
  - id: outside-object-absent
    pattern: '(?P<code>NoSuchBucket|NoSuchEntity|ResourceNotFoundException|ResourceGroupNotFound|Invalid\w+\.NotFound|ParameterNotFound)|bucket does not exist|can.t find the specified secret|unable to (?:resolve|discover) at least one subnet|could not find any suitable subnets|Secret \[\S+\] not found or has no versions|(?P<code>SecretNotFound)\b.*key vault|NoSuchHostedZone|UnknownTopicOrPartition|NonExistentQueue|storage: bucket doesn.t exist|no resources matched selector|cannot find public IP|user supplied IP Address \S+ was not found'
    cause: missing_reference.external
    title: something that it refers to outside the cluster does not exist ({code|see the error})
    matches: ['NoSuchBucket: The specified bucket does not exist']
    ignores: ['the bucket exists']
  - id: credential-refused
    pattern: '\b(?:token|credentials?|api[ _-]?key|access key|password)\b.{0,30}\b(?:invalid(?:ated)?|expired|revoked|incorrect|rejected|not valid)\b|\b(?:expired|revoked|incorrect|wrong) (?:\w+ )?(?:token|credentials?|api[ _-]?key|password)\b'
    cause: unauthorized
    rank: vague
    title: its credentials seem to be refused
    matches: ['the registration token has been invalidated', 'login: wrong password']
    ignores: ['invalid token "}" at line 4', 'token renewed']
  - id: version-refused
    pattern: '\bversion \W?v?\d[\w.]*\W? .{0,40}\b(?:requires a|is (?:no longer|not) supported|is (?:too|much) (?:old|new)|is incompatible|cannot be (?:upgraded|migrated))|\brequires at least .{0,40}\d+\.\d+'
    cause: version_mismatch
    rank: vague
    title: it does not work with the version that it finds
    matches: ['plugin audit requires at least server 7.6', 'migrating from schema version 17 requires a previous release']
    ignores: ['starting version 1.4.2', 'version 2 is supported']
  - id: something-absent
    pattern: '\b404 Not Found|(?:status(?: ?code)?|Error)[:= ]+404\b|\bnot found\b|does not exist'
    cause: missing_reference
    rank: vague
    title: something that it needs is not found
    matches: ['referenced issuer was not found']
    ignores: ['found 3 issuers']
  - id: owned-by-another
    pattern: 'invalid ownership metadata|cannot be imported into the current release|already owned by another|Apply failed with \d+ conflicts?|is part of applications|already defined in ingress|provided (?:port|IP) is already allocated|cannot re-?use a name that is still in use|is owned by another|is already managed by|already exists and is not managed by|already in use by another|is already (?:claimed|taken) by|HostAlreadyClaimed|existing resource conflict|was issued for \S+\. If this message is not transient|are controlled by multiple HPAs|is already used by another cluster'
    cause: conflict
    permanent: true
    title: it belongs to another owner
    matches: ['ConfigMap "a" exists and cannot be imported into the current release: invalid ownership metadata', 'secret is owned by another ExternalSecret: other', 'pods by selector app=web are controlled by multiple HPAs: [shop/web shop/web-keda]']
    ignores: ['set ownership metadata']
  - id: release-locked
    pattern: 'another operation \(install/upgrade/rollback\) is in progress|has no deployed releases'
    cause: conflict.release
    permanent: true
    title: an earlier Helm operation never finished
    fix: 'Roll back to the last deployed revision, or uninstall a first install that failed: helm -n {namespace} list --pending --failed'
    matches: ['UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress']
    ignores: ['upgrade is in progress']
  - id: locked
    pattern: 'lock file "[^"]+" already exists|(?:could not|unable to|failed to|cannot) (?:acquire|obtain) (?:the |a )?(?:change log |state |node |file )?locks?\b|Unable to lock|database is locked|lock DB directory|Migration table is already locked|LockObtainFailedException|A server is already running|DBPathInUse|Resource temporarily unavailable\)\. Another|Can.t lock aria control file|Failed to acquire lock on file|Another (?:instance|process) .{0,40}is (?:already )?running|Cannot lock file|is already locked|Waiting for changelog lock|Underlying file changed by an external force|is already used by a different Redis Cluster node|exception in initAndListen: .*Device or resource busy|open(?:ing)? (?:the )?(?:database|db|store|index)\b.{0,60}resource temporarily unavailable'
    cause: conflict.locked
    title: its data is locked by another process, or by one that died
    fix: Make sure that only one process uses the data, then clear the stale lock.
    matches: ['failed opening db at /data/chain: resource temporarily unavailable', 'FATAL: lock file "postmaster.pid" already exists', 'liquibase.exception.LockException: Could not acquire change log lock.', 'A server is already running. Check /app/tmp/pids/server.pid.', 'AlreadyClosedException: Underlying file changed by an external force at 2025-01-02T03:04:05Z']
    ignores: ['attempting to acquire leader lease']
  - id: already-exists
    pattern: 'already exists|AlreadyExists|AlreadyOwnedByYou|DependencyViolation|ResourceInUse|The POST operation against \w+ could not be completed'
    cause: conflict
    rank: vague
    title: something that it wants to make already exists or is in use
    matches: ['EntityAlreadyExists: Role with name web already exists']
    ignores: [{line: 'the object has been modified; please apply your changes to the latest version', why: retried at once}]
  - id: leader-election-lost
    pattern: 'leader ?election lost|failed to renew lease(?: |" lock=")(?P<lease>[\w./-]+)|lost (?:the )?leader(?:ship| lease| election)|leadership lost'
    cause: leader_election_lost
    rank: outer
    title: it loses its leader lease and exits
    explanation: A leader that cannot renew {lease|its lease} in time must stop. That follows from a slow API server or etcd, or from too little CPU.
    matches: ['problem running manager: leader election lost', '"Failed to renew lease" lock="ops/controller" err="context deadline exceeded"']
    ignores: ['successfully acquired lease ops/controller']
  - id: token-secret-awaited
    pattern: 'Waiting for default secret of|(?:service ?account) \S+ (?:has no|does not have any|doesn.t have any) (?:token )?secrets|no (?:token )?secrets? found for service ?account|timed out waiting for (?:the )?service ?account (?:token|secret)|failed to wait for service account secret|service ?account \S+ has no secret of type|no secret of type \S*service-account-token|no (?:token |api )?secrets? (?:\w+ ){1,3}service ?account|service ?account (?:\S+ )?(?:has no|does not have any) (?:api|token) secret'
    cause: legacy_token_wait
    rank: outer
    permanent: true
    title: it waits for a ServiceAccount token Secret, which Kubernetes 1.24 and later never make
    matches: ['no secret listed in service account shop/api', 'Error: Waiting for default secret of "ops/deployer" to appear']
    ignores: ['created secret for service account deployer']
  - id: no-metrics-request
    pattern: 'missing (?:pod-level )?request for (?P<resource>\w+)'
    cause: invalid_spec.no_request
    permanent: true
    title: its target's containers have no {resource} request to measure against
    fix: Set a {resource} request on every container of the target, sidecars included.
    matches: ['failed to get cpu utilization: missing request for cpu in container web of Pod web-1', 'missing pod-level request for memory in Pod web-1']
    ignores: ['request for cpu is 100m']
  - id: eviction-refused
    pattern: 'would violate the pod.s disruption budget|pdb "?(?P<budget>[\w./-]+)"? prevents pod evictions|The disruption budget (?P<budget>[\w.-]+) needs \d+ healthy pods|violates a PDB'
    cause: disruption_budget
    rank: outer
    title: the disruption budget {budget|of a pod} allows no eviction
    fix: 'Add a replica or loosen the budget, so that one pod may go: kubectl get poddisruptionbudgets -A'
    matches: ["error when evicting pods/\"db-0\" -n \"shop\" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget."]
    ignores: ['created disruption budget db']
  - id: priority-class-reserved
    pattern: 'insufficient quota to match these scopes.*'
    cause: quota_exceeded.scope
    permanent: true
    title: its priority class may be used only in a namespace whose quota names it
    fix: Add a ResourceQuota with a scopeSelector for that priority class, or use another class.
    matches: ['pods "a-" is forbidden: insufficient quota to match these scopes: [{PriorityClass In [system-node-critical]}]']
    ignores: ['insufficient regional quota']
  - id: metrics-absent
    pattern: 'no metrics returned from (?P<api>\w+) metrics API'
    cause: api_unavailable.no_metrics
    rank: vague
    title: the {api} metrics API has no figures for its pods
    fix: 'See whether the metrics server or adapter gets any: kubectl -n {namespace} top pods'
    matches: ['unable to get metrics for resource cpu: no metrics returned from resource metrics API']
    ignores: ['3 metrics returned from resource metrics API']
  - id: never-observed
    pattern: 'generation is \d+, but latest observed generation is -1'
    cause: no_controller
    title: no controller has looked at it
    matches: ['Widget generation is 1, but latest observed generation is -1']
    ignores: ['Deployment generation is 3, but latest observed generation is 2']
  - id: namespace-not-given
    pattern: '(?P<object>\S+) namespace not specified: the server could not find.*'
    cause: invalid_spec.namespace
    permanent: true
    title: '{object} names no namespace'
    fix: Give it a namespace, or set targetNamespace.
    matches: ['Deployment/web namespace not specified: the server could not find the requested resource (patch deployments.apps web)']
    ignores: ['namespace not specified, using default']
