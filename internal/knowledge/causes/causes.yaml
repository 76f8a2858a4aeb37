- cause: dns_timeout
  group: Calls
  meaning: The resolver does not answer, or fails.
  signs: An error under "lookup", EAI_AGAIN, "Temporary failure in name resolution", or a dial timeout that names no address. The target was never tried, so its firewall is not at fault.
  fix: 'Check the cluster''s DNS pods, and that port 53 is open from this pod; restart them if they look well: kubectl -n kube-system get pods -l k8s-app=kube-dns -o wide'
  wrong_if: 'If this answers at once, DNS fails only from the failing pod''s node or network: kubectl -n {namespace} run probe --rm -it --restart=Never --image=busybox -- nslookup {host|NAME}'
- cause: dns_not_found
  group: Calls
  meaning: The name does not exist.
  signs: The resolver answered, with NXDOMAIN. A short name resolves only in its own namespace, and a headless Service has no name until a pod is ready.
  fix: 'Correct the name, or create the Service that it stands for: kubectl get services -A'
  wrong_if: 'If this finds it, the name is right and the pod''s DNS settings are not: kubectl -n {namespace} run probe --rm -it --restart=Never --image=busybox -- nslookup {host|NAME}'
- cause: connect_timeout
  group: Calls
  meaning: An address is known and nothing answers.
  signs: A dial or connect timeout that names an address. Packets are dropped, by a NetworkPolicy, a security group or a broken node network, or the host is down.
  fix: 'Open the way to it in network policies, firewalls and security groups, and check that the address is still right: kubectl -n {namespace} get networkpolicies'
  wrong_if: 'If this connects, the block is specific to the pod''s labels or node: kubectl -n {namespace} run probe --rm -it --restart=Never --image=busybox -- nc -zv -w 5 {host} {port}'
- cause: connection_refused
  group: Calls
  meaning: The connection is refused or reset.
  signs: The host is reachable and nothing listens on the port. A Service with no ready pod refuses too.
  fix: Start what should listen there, or correct the address and port that the client is given.
  wrong_if: 'If this connects, the server has come back or only drops some clients: kubectl -n {namespace} run probe --rm -it --restart=Never --image=busybox -- nc -zv -w 5 {host} {port}'
- cause: network_unreachable
  group: Calls
  meaning: There is no route to the target.
  signs: '"No route to host" or "network is unreachable": a missing route, a firewall that rejects, or an IPv6 address on an IPv4 network.'
  fix: Check the routes and the firewall of the node, and the pod network's agent there.
  wrong_if: 'If this connects, only some nodes lack the route: kubectl -n {namespace} run probe --rm -it --restart=Never --image=busybox -- nc -zv -w 5 {host} {port}'
- cause: tls_error
  group: Calls
  meaning: A certificate or the handshake fails.
  signs: The connection was made. The certificate is untrusted, expired or for another name, or the two sides do not speak the same protocol.
  fix: Give the client the right CA, or the server a valid certificate for the name in use.
  wrong_if: 'If the chain, names and dates are right here, look at the client''s trust store: openssl s_client -showcerts -connect {host}:{port}'
- cause: response_timeout
  group: Calls
  meaning: No answer came in time.
  signs: A read timeout, or a deadline on a call. "context deadline exceeded" names no layer, so it may also hide a connection that was never made.
  fix: Find what makes the other side slow, or raise the caller's timeout.
  wrong_if: If the other side's log never shows the request, the network is the cause and not its speed.
- cause: wrong_endpoint
  group: Calls
  meaning: The call goes to another region or host than the object asks for.
  signs: The host in the error names one region, and the object or the request another.
  fix: Set the controller's endpoint or region to the one that the object asks for, or move to a version that picks it rightly.
  wrong_if: If that host is meant to serve every region, the fault is the way to it instead.
- cause: unauthorized
  group: Access
  meaning: Credentials are missing, wrong or expired.
  signs: 'The other side answered, and does not know who is calling: 401, a failed login, no credentials found.'
  fix: Renew or correct the credentials, and restart what has read the old ones.
  wrong_if: If the same credentials work by hand, the program reads them from somewhere else.
- cause: forbidden
  group: Access
  meaning: RBAC or cloud IAM denies it.
  signs: 'The caller is known and lacks a permission: 403, AccessDenied.'
  fix: Grant the permission that the error names to the identity that it names.
  wrong_if: If the error names another identity than you expect, fix the binding of the identity and not the policy.
- cause: rate_limited
  group: Access
  meaning: The other side throttles.
  signs: 429, Throttling, or a registry's pull limit. A client that only slows itself down is not this.
  fix: Call less often, authenticate or use a mirror, or have the limit raised.
  wrong_if: If it goes on after the limit's window has passed, another client shares the account or address.
- cause: quota_exceeded
  group: Access
  meaning: A ResourceQuota, a LimitRange or a cloud quota refuses it.
  signs: The message names the quota, and most often the amounts.
  fix: 'Raise the quota, or ask for less: kubectl -n {namespace} describe resourcequota'
  wrong_if: If the quota shows room, it was freed since, and the controller will retry within 17 minutes.
- cause: webhook_unavailable
  group: API
  meaning: An admission or conversion webhook cannot be called.
  signs: '"failed calling webhook". The inner error says whether its pods are down, its certificate is wrong, or the control plane cannot reach it.'
  fix: 'Bring the webhook''s server back, or delete its configuration if it was uninstalled: kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations'
  wrong_if: If a dry run of the same write passes, the webhook has recovered.
- cause: admission_denied
  group: API
  meaning: A policy, a webhook or Pod Security refuses it.
  signs: The webhook or policy answered, with a denial that names its rule. A kubelet refuses a pod that asks for what its node does not allow.
  fix: Change the object to satisfy the rule that the message names, or exempt it.
  wrong_if: If a server-side dry run of the object passes, the policy has changed since.
- cause: api_missing
  group: API
  meaning: The kind or version is not served.
  signs: '"no matches for kind": a CRD that is not installed, or a version that Kubernetes has removed.'
  fix: 'Install the CRD, or move to a release that uses a version still served: kubectl api-resources'
  wrong_if: If the kind is listed at that version, the client cached an older list; restart it.
- cause: api_unavailable
  group: API
  meaning: The API server, etcd or an aggregated API is down.
  signs: Requests to it fail or time out. One dead aggregated API also stalls discovery, and with it the deletion of namespaces.
  fix: 'Find the part that fails: kubectl get --raw ''/readyz?verbose'''
  wrong_if: If that passes and every APIService is Available, only the way from this client is broken.
- cause: immutable_field
  group: API
  meaning: The change cannot be applied in place.
  signs: The server refuses an update of a selector, a Job's template, a claim's class or the like.
  fix: Put the old value back, or delete the object and let it be made again.
  wrong_if: If the field is the same in the manifest and the cluster, a default or a webhook changes it.
- cause: invalid_spec
  group: API
  meaning: The object's spec is rejected.
  signs: The API server, a controller or a provider names a field or a value that it will not take.
  fix: Correct the field that the message names.
  wrong_if: If the field is valid by the documentation, the installed CRD or controller is of another version.
- cause: conflict
  group: API
  meaning: It already exists, is locked, or belongs to another owner.
  signs: Two owners want one name, or a lock outlived its holder.
  fix: Remove or adopt what is in the way, once you know whose it is.
  wrong_if: If the other owner is still at work, stop it first or it will come back.
- cause: legacy_token_wait
  group: API
  meaning: A client waits for a ServiceAccount's token Secret, which Kubernetes 1.24 and later never make.
  signs: The ServiceAccount exists, lists no secrets, and a wait on it runs out.
  fix: Upgrade the tool or provider that waits, or turn its wait off; a token can be had on demand with kubectl create token.
  wrong_if: If the ServiceAccount lists a Secret, the wait was for something else.
- cause: leader_election_lost
  group: API
  meaning: A controller exits after losing its lease.
  signs: It could not renew in time, since the API server or etcd was slow or it had too little CPU.
  fix: 'Lengthen its lease duration and renew deadline, and look for slow etcd disks or CPU throttling: kubectl -n {namespace} get leases'
  wrong_if: If other controllers lose their leases at the same moments, fix the control plane instead.
- cause: out_of_memory
  group: Process
  meaning: It is killed at its memory limit, or its runtime's heap ran out.
  signs: Reason OOMKilled, or the runtime's own error. Exit 137 alone does not prove it, since a probe's kill gives the same. The limit may be the whole pod's, or an old one that a resize has not replaced.
  fix: Raise the memory limit, or find what makes it need so much.
  wrong_if: If it dies at the higher limit too, only later, it leaks.
- cause: liveness_probe
  group: Process
  meaning: A liveness or startup probe kills it.
  signs: The kubelet's events name the probe, and each run lasts about as long as the probe allows.
  fix: Give it more time with a startupProbe, or correct the probe's port, path or scheme.
  wrong_if: If it is still killed with more time, it hangs or never listens there.
- cause: readiness_probe
  group: Process
  meaning: It runs and never becomes ready.
  signs: The readiness probe keeps failing, and the log gives no deeper reason.
  fix: Call the probe's address by hand, and correct the probe or what it checks.
  wrong_if: If the call succeeds by hand, the probe's timeout is too short.
- cause: bad_command
  group: Process
  meaning: The command, a module or a library is not in the image.
  signs: Exit 127, a start error, or a failed import.
  fix: Correct the command, or use an image that has it.
  wrong_if: If the file is in the image, look at its first line, its line endings, and volumes mounted over it.
- cause: wrong_architecture
  group: Process
  meaning: The binary does not run on this CPU.
  signs: '"exec format error", an image with no build for the platform, or an illegal instruction.'
  fix: 'Use an image built for the node''s CPU, or keep the pod on nodes that can run it: kubectl get nodes -L kubernetes.io/arch'
  wrong_if: If it fails on every kind of node, the binary or script itself is broken.
- cause: permission_denied
  group: Process
  meaning: A file, a capability or the security context is in the way.
  signs: EACCES, EPERM, a read-only file system, a command that is not executable, or data of another owner.
  fix: Make the path writable for the container's user with fsGroup or an emptyDir, or give it the user or capability that it needs.
  wrong_if: If owner and mode are right, SELinux, AppArmor or an NFS export is refusing.
- cause: bad_config
  group: Process
  meaning: The program rejects its configuration, flags or environment.
  signs: It exits within seconds and names the setting.
  fix: Correct the setting that the message names, or undo the last change to it.
  wrong_if: If the setting is right in its source, the pod may have read an older copy; replace the pod.
- cause: port_in_use
  group: Process
  meaning: The port is taken.
  signs: Containers of one pod share their ports, and a pod on the host's network shares the node's.
  fix: Move one of the two listeners to another port.
  wrong_if: If nothing else is meant to listen there, the program starts its own server twice.
- cause: panic
  group: Process
  meaning: A panic, fatal signal or uncaught exception, with no deeper cause in it.
  signs: A stack trace, or exit 134 or 139.
  fix: Go back to the last version that ran, and give the trace to the program's authors.
  wrong_if: If older versions fail alike, its input or surroundings changed.
- cause: exits_cleanly
  group: Process
  meaning: It exits 0 where it should keep running.
  signs: 'Reason Completed in a pod that is always restarted: no command, a shell with no input, or a server that puts itself in the background.'
  fix: Give it a command that stays in the foreground, or run it as a Job.
  wrong_if: If it is a server, look in its log for who told it to stop.
- cause: disk_full
  group: Process
  meaning: There is no space left.
  signs: ENOSPC on a write. The same error on a file watch is an os_limit.
  fix: 'Grow the volume, or free space and shorten retention: kubectl -n {namespace} get pvc'
  wrong_if: If the volume has room, it is out of inodes.
- cause: os_limit
  group: Process
  meaning: 'A limit of the kernel is reached: open files, inotify, pids or vm.max_map_count.'
  signs: The limit belongs to the node, so the same pod runs elsewhere.
  fix: Raise the limit on the node.
  wrong_if: If it reaches the higher limit too, the program leaks.
- cause: corrupt_data
  group: Process
  meaning: Its stored data cannot be read.
  signs: A checksum, log or index error at start, most often after a hard stop or a full disk.
  fix: Copy the volume first; then restore a backup, resync from a replica, or run the program's repair tool.
  wrong_if: If the image changed just before, the data may be sound and of another version.
- cause: version_mismatch
  group: Process
  meaning: Two parts' versions do not fit.
  signs: Data, a schema, a runtime or a peer is too old or too new.
  fix: Go back to the version that ran, then upgrade in the order that the program documents.
  wrong_if: If the old version fails too, the data was already migrated.
- cause: image_not_found
  group: Pod start
  meaning: There is no such image or tag.
  signs: The registry answered that it does not have it, or the name is malformed.
  fix: Correct the image's name or tag, or push it.
  wrong_if: If it can be pulled from your machine, the node uses a mirror that lacks it.
- cause: image_auth
  group: Pod start
  meaning: The registry refuses the pull.
  signs: 401 or 403. Some registries answer so for a repository that does not exist.
  fix: Check the image's name, then give the pod a valid imagePullSecret or its node access to the registry.
  wrong_if: If the pull fails with working credentials too, the repository does not exist.
- cause: missing_reference
  group: Pod start
  meaning: A ConfigMap, Secret, key, ServiceAccount, class or other named object is absent.
  signs: The kubelet or a controller names what it cannot find.
  fix: Create it, or correct the reference.
  wrong_if: If it exists, it is in another namespace than the object that needs it.
- cause: insufficient_resources
  group: Pod start
  meaning: No node has room.
  signs: Of the nodes that the pod may use, each lacks what it requests. Requests count, not use, with sidecars and a RuntimeClass's overhead. Device claims and resizes need room too.
  fix: Lower the pod's requests, or add a node that it may use.
  wrong_if: 'If a node shows enough unrequested room, another rule keeps the pod off it: kubectl describe nodes'
- cause: placement_constraints
  group: Pod start
  meaning: Affinity, a selector, taints or topology rule out every node.
  signs: The scheduler's tally gives no node that merely lacks room.
  fix: Relax the rule, or add a node that fits it.
  wrong_if: 'If a node seems to fit, compare its labels and taints letter by letter: kubectl get nodes --show-labels'
- cause: volume_unbound
  group: Pod start
  meaning: A claim gets no volume.
  signs: 'The claim stays Pending: no class, no provisioner, or no volume that fits. One that waits for its first consumer is not this.'
  fix: 'Name a StorageClass whose provisioner runs, or make a volume that fits: kubectl get storageclasses,pv'
  wrong_if: If the provisioner's log never names the claim, it does not serve this class.
- cause: volume_attach
  group: Pod start
  meaning: A volume cannot be attached or mounted.
  signs: The claim is bound, and the pod stays in ContainerCreating.
  fix: 'See where it is attached and what the driver says: kubectl get volumeattachments'
  wrong_if: If it mounts on another node, the fault is this node's.
- cause: pod_network
  group: Pod start
  meaning: The sandbox or CNI fails, or addresses ran out.
  signs: FailedCreatePodSandBox, or a node whose network plugin is not ready.
  fix: 'Check the network plugin''s pod on that node, and restart it: kubectl get pods -A -o wide --field-selector spec.hostNetwork=true'
  wrong_if: If new pods start on other nodes, only this node is at fault.
- cause: finalizer
  group: Lifecycle
  meaning: Deletion waits on a finalizer.
  signs: The object has had a deletion time for minutes, and still lists a finalizer.
  fix: Bring back the controller that owns the finalizer, so that it can clean up.
  wrong_if: If that controller runs, its log says what it cannot clean up.
- cause: node_not_ready
  group: Lifecycle
  meaning: The node is down or not reporting.
  signs: Its Ready condition is False or Unknown. Its pods still read as running.
  fix: 'Check the machine''s power and network, then its kubelet: journalctl -u kubelet -n 100'
  wrong_if: If the kubelet runs, it cannot reach the API server or its certificate has expired.
- cause: evicted
  group: Lifecycle
  meaning: Node pressure or a storage limit keeps evicting it.
  signs: Several of its pods ended with reason Evicted, or a Job lost its last try to a drain, preemption or a node's shutdown.
  fix: Set requests and limits to what it uses, or relieve the node.
  wrong_if: If other workloads are evicted there too, the node is at fault and not this one.
- cause: disruption_budget
  group: Lifecycle
  meaning: A budget blocks a drain.
  signs: A cordoned node still holds pods whose PodDisruptionBudget allows no disruption.
  fix: 'Add a replica or loosen the budget: kubectl -n {namespace} get pdb'
  wrong_if: If nobody is draining the node, it is only cordoned.
- cause: deadline_exceeded
  group: Lifecycle
  meaning: A deadline passed, with no deeper cause.
  signs: A rollout's, a Job's or an installer's time ran out, and nothing that it waited for shows an error.
  fix: Find what it was waiting for, or raise the deadline if the work is only slow.
  wrong_if: If it runs out with a longer deadline too, it is stuck and not slow.
- cause: no_endpoints
  group: Lifecycle
  meaning: A Service's selector or port matches no pod.
  signs: Pods that look meant for it are ready, and it has no endpoints or sends to a port that they do not have.
  fix: 'Make the selector and targetPort fit the pods: kubectl -n {namespace} get pods --show-labels'
  wrong_if: If the Service is a leftover that nothing calls, delete it.
- cause: no_controller
  group: Lifecycle
  meaning: Nothing reconciles it.
  signs: It has no status and no events, or its status lags its spec, while others of its kind are served.
  fix: Install or start its controller, or widen the namespaces and classes that it watches.
  wrong_if: If the controller's log names the object, it is seen and fails for another reason.
- cause: no_progress
  group: Lifecycle
  meaning: It is far slower than usual, with no error.
  signs: It has been under way for several times as long as others of its kind took.
  fix: Read its controller's log, and look at the resource on the provider's side.
  wrong_if: If it becomes ready by itself, it was only slow.
- cause: field_fight
  group: Loops
  meaning: Two writers keep overwriting each other.
  signs: One field goes back and forth between values, while every status may be green.
  fix: Let one writer own the field, or make both write the same value.
  wrong_if: If the generation still climbs afterwards, a second field is contested.
- cause: recreate_loop
  group: Loops
  meaning: It is deleted and made again, over and over.
  signs: The same name, or the same prefix, comes back with a new UID.
  fix: Find who deletes it and why; the API server's audit log names the caller.
  wrong_if: If a person or a pipeline is redeploying it, nothing is wrong.
- cause: external_update_loop
  group: Loops
  meaning: A controller keeps updating something outside the cluster.
  signs: 'The same update event or log line repeats though the spec does not change: the controller sees a difference that its update does not remove.'
  fix: Write the value in the spec exactly as the provider reports it.
  wrong_if: If the updates go on, something outside the cluster is changing it back.
- cause: hot_loop
  group: Loops
  meaning: One writer keeps rewriting it, or rolling it out, to no end.
  signs: A field gets a new value each time, such as a timestamp or a random string, with no change behind it.
  fix: Make the writer produce the same value for the same input.
  wrong_if: If each write follows a real change, nothing is wrong.
- cause: scale_flapping
  group: Loops
  meaning: An autoscaler goes up and down.
  signs: The replica count reverses every few minutes, with the autoscaler as its only writer.
  fix: Lengthen behavior.scaleDown.stabilizationWindowSeconds, add a scale-up window, or raise minReplicas.
  wrong_if: If the load itself comes and goes at that rate, the autoscaler is doing its job.
- cause: unknown
  group: Other
  meaning: The evidence does not say.
  signs: Something is wrong, and no rule fits what was seen. The diagnosis quotes the most telling line and says what would settle it.
  fix: Start from the quoted line.
  wrong_if: If you find the cause, a rule of a few lines teaches it to rootspan.
