# What the scheduler, the kubelet and the runtime say of a pod's devices, files and security settings.
version: 1
signatures:
  - id: device-class-absent
    pattern: '(?P<kind>device class|resource class) (?P<name>[\w.-]+) does not exist|could not (?:find|retrieve) (?P<kind>ResourceClaim|device class) "?(?:[\w-]+/)?(?P<name>[\w.-]*\w)'
    cause: missing_reference
    title: '{kind} {name} does not exist'
    fix: 'Create {name} or correct the name; a device class comes with its DRA driver: kubectl -n {namespace} get deviceclasses,resourceclaims'
    wrong_if: If it exists, it was made since, or the claim is in another namespace than the pod.
    matches: [{line: 'request nic: device class net.example.org does not exist', title: device class net.example.org does not exist}, 'could not find ResourceClaim "ml/accel"']
    ignores: ['device class net.example.org was created']
  - id: device-selector-fails
    pattern: 'selector #\d+.*CEL (?:runtime|compile) error: (?P<error>.*)'
    cause: invalid_spec.device_selector
    rank: outer
    permanent: true
    title: 'a device selector cannot be evaluated: {error}'
    fix: Correct the CEL expression in the claim or its class, and test with has() for an attribute that not every device has.
    matches: ['claim ml/accel: selector #0: CEL runtime error: no such key: memory']
    ignores: ['selector #0 matches 2 devices']
  - id: device-driver-absent
    pattern: 'DRA driver (?P<driver>\S+) is not registered|plugin name (?P<driver>\S+) not found in the list of registered DRA plugins'
    cause: no_controller.device_driver
    rank: outer
    title: the DRA driver {driver} does not run on its node
    fix: 'Get the kubelet plugin of {driver} running there: kubectl get daemonsets -A'
    wrong_if: If its pod there is ready, it has not registered with this kubelet; restart it.
    matches: ['Failed to prepare dynamic resources: DRA driver net.example.org is not registered', 'plugin name net.example.org not found in the list of registered DRA plugins']
    ignores: ['registered DRA driver net.example.org']
  - id: device-unknown-to-runtime
    pattern: 'unresolvable CDI devices (?P<device>[^\s:,]+)'
    cause: missing_reference.on_node
    rank: outer
    title: its node's runtime does not know the device {device}
    fix: Restart the device's driver on that node, so that it writes its CDI files again.
    wrong_if: If it fails on every node, the device's name is wrong.
    matches: ['CDI device injection failed: unresolvable CDI devices example.org/gpu=0']
    ignores: ['injected CDI devices example.org/gpu=0']
  - id: device-binding-fails
    pattern: '"DynamicResources": .*device binding timeout'
    cause: no_controller.device_binding
    rank: outer
    title: the device that it was given does not become ready to bind
    fix: 'See why the device''s controller does not meet the bindingConditions in the claim''s status: kubectl -n {namespace} describe resourceclaims'
    wrong_if: If the conditions turn True later, the scheduler's bindingTimeout is too short for this device.
    matches: ['running PreBind plugin "DynamicResources": device binding timeout']
    ignores: ['Device binding timeout must be a positive integer']
  - id: volume-driver-on-no-node
    pattern: '(?P<driver>[\w.-]+) CSI driver is not installed on the node'
    cause: volume_attach.no_driver
    title: the CSI driver {driver} does not run on the nodes that it may use
    fix: 'Get the node plugin of {driver} running there: kubectl get daemonsets -A'
    wrong_if: If its pods are ready there, they have not registered with their kubelets; restart them.
    matches: [{line: '0/2 nodes are available: 2 disk.example.org CSI driver is not installed on the node.', title: the CSI driver disk.example.org does not run on the nodes that it may use}]
    ignores: ['the CSI driver is installed on the node']
  - id: selinux-labels-conflict
    pattern: 'conflicting SELinux labels of volume (?P<volume>[^\s:]+)'
    cause: volume_attach.selinux
    rank: outer
    title: another pod on its node has mounted {volume} with another SELinux label
    fix: Give the pods that share it the same seLinuxOptions, or set securityContext.seLinuxChangePolicy to Recursive in each.
    wrong_if: If it mounts once the other pod has ended, they only overlapped in a rollout.
    matches: ['conflicting SELinux labels of volume pvc-1: "system_u:object_r:container_file_t:s0:c1,c2" and "system_u:object_r:container_file_t:s0:c3,c4"']
    ignores: ['applied SELinux labels of volume pvc-1']
  - id: user-namespaces-used-up
    pattern: 'could not find an empty slot to allocate a user namespace'
    cause: os_limit.user_namespaces
    rank: outer
    title: its node has no range of user ids left for another user namespace
    fix: Give the user kubelet a range in /etc/subuid and /etc/subgid that is large enough for maxPods, or move pods off the node.
    wrong_if: If few pods there set hostUsers to false, the kubelet has not freed the ranges of old ones.
    matches: ['Failed to create pod sandbox: could not find an empty slot to allocate a user namespace']
    ignores: ['new pod user namespace allocation']
  - id: pod-cgroup-not-made
    pattern: 'unable to ensure pod container exists: .*mkdir /sys/fs/cgroup\S* (?:cannot allocate memory|no space left on device)'
    cause: os_limit.cgroups
    rank: outer
    title: its node's kernel cannot make another cgroup
    fix: Drain and restart the node, which frees leaked cgroups; a newer kernel leaks fewer.
    wrong_if: If other pods start on that node, check the unit of this pod's memory limit.
    matches: ['unable to ensure pod container exists: failed to create container for [kubepods pod1] : mkdir /sys/fs/cgroup/memory/kubepods/pod1: cannot allocate memory']
    ignores: ['mkdir /data/cache: no space left on device']
  - id: claim-of-another-pod
    pattern: '(?P<claim>(?:PVC|ResourceClaim) \S+) was not created for pod \S+ \(pod is not owner\)'
    cause: conflict.claim
    title: '{claim} exists already, and belongs to something else'
    fix: Delete that claim if it is a leftover, or give the pod's volume another name.
    matches: ['PVC shop/web-0-tmp was not created for pod shop/web-0 (pod is not owner)']
    ignores: ['PVC shop/web-0-tmp was created for pod shop/web-0']
  - id: env-file-key-absent
    pattern: 'environment variable key \\?"(?P<key>[^"\\]+)\\?" not found in file \\?"(?:[^"]*/)?(?P<file>[^"\\]+)'
    cause: missing_reference.env_file
    permanent: true
    title: the env file {file} has no key {key}
    fix: Have the init container write {key} to that file, or correct the fileKeyRef or make it optional.
    wrong_if: If the key is in the file, its value is empty.
    matches: [{line: 'environment variable key "REGION" not found in file "/var/lib/kubelet/pods/1/volumes/kubernetes.io~empty-dir/env/app.env"', title: the env file app.env has no key REGION}]
    ignores: ['environment variable REGION is not set']
  - id: env-file-unreadable
    pattern: 'couldn.t parse env file'
    cause: bad_config.env_file
    permanent: true
    title: the file that a fileKeyRef names is absent or malformed
    fix: Have an init container write that file, with a KEY='value' on each line.
    matches: ["couldn't parse env file"]
    ignores: ['parsed env file']
  - id: runtime-lacks-feature
    pattern: '(?:handler|runtime) (?:\\?"[^"]*" )?does not support (?P<feature>user namespaces)|(?P<feature>user namespaces) (?:is|are) not supported by the runtime|can.t set .?spec\.(?P<feature>hostUsers): false|requested (?P<feature>recursive read-only mode), but it is not supported by the runtime|RROUnsupported|failed to set MOUNT_ATTR_IDMAP on .*|doesn.t support (?P<feature>idmap mounts).*'
    cause: version_mismatch.node
    rank: outer
    permanent: true
    title: its node does not support {feature|a kind of mount that it asks for}
    fix: Drop that setting (hostUsers, recursiveReadOnly) from the pod, or keep the pod to nodes whose kernel, runtime and file systems support it.
    wrong_if: If it starts on other nodes, only this one is behind.
    matches: ['can''t set spec.hostUsers: false, RuntimeClass handler "runsc" does not support user namespaces', 'volume "host" requested recursive read-only mode, but it is not supported by the runtime']
    ignores: ['bwrap: the kernel does not support user namespaces']
  - id: sysctl-refused-by-kernel
    pattern: '(?:(?:error during container init|unable to start container process): .*|OCI runtime.*)/proc/sys/(?P<sysctl>[\w/.-]+).?: (?:no such file or directory|invalid argument|permission denied|read-only file system)'
    cause: bad_config.sysctl
    rank: outer
    permanent: true
    title: its node's kernel refuses the sysctl {sysctl}
    fix: Correct or remove that entry of securityContext.sysctls; it must exist in a pod's own namespaces.
    matches: ['error during container init: open /proc/sys/net/core/rmem_max: no such file or directory']
    ignores: ['sysctl: cannot stat /proc/sys/net/bridge/x: No such file or directory']
  - id: windows-user-unknown
    pattern: 'hcs(?:shim)?::.*CreateProcess.*The user name or password is incorrect'
    cause: permission_denied.windows_user
    rank: outer
    permanent: true
    title: Windows does not know the user name that it is to run as
    fix: Remove runAsUser, which is for Linux, and set windowsOptions.runAsUserName to a user of the image.
    wrong_if: If the pod is meant for Linux, give it a nodeSelector on kubernetes.io/os.
    matches: ['failed to start containerd task: hcs::System::CreateProcess 1: The user name or password is incorrect.']
    ignores: ['login failed: The user name or password is incorrect.']
  - id: image-volume-fails
    pattern: 'ImageVolumeMountFailed: .*|failed to mount image volume.*'
    cause: volume_attach.image
    rank: outer
    title: its image volume cannot be mounted
    fix: Check that the volume's subPath is a folder of that image, and that the node's runtime supports image volumes.
    matches: ['failed to mount image volume: failed to ensure image subpath "models"']
    ignores: ['mounted image volume models']
  - id: trust-bundle-absent
    pattern: 'matched zero ClusterTrustBundles'
    cause: missing_reference.trust_bundle
    title: no ClusterTrustBundle has the signer and labels that its volume asks for
    fix: 'Publish that bundle, or correct signerName and labelSelector: kubectl get clustertrustbundles --show-labels'
    wrong_if: If one fits, the kubelet's feature gate for them is off.
    matches: ['combination of signerName and labelSelector matched zero ClusterTrustBundles']
    ignores: ['matched 2 ClusterTrustBundles']
  - id: pod-certificate-awaited
    pattern: 'credential bundle is not issued yet'
    cause: no_controller.signer
    title: no signer has issued its pod certificate
    fix: 'Start the controller for the volume''s signerName, or correct that name: kubectl -n {namespace} get podcertificaterequests'
    matches: ['MountVolume.SetUp failed for volume "identity" : credential bundle is not issued yet']
    ignores: ['credential bundle is issued']
  - id: pod-certificate-denied
    pattern: 'PodCertificateRequest (?:\S+ )?was permanently (?P<end>denied|failed).*'
    cause: admission_denied.signer
    rank: outer
    permanent: true
    title: the request for its pod certificate was {end}
    fix: Change what the signer's message names, then replace the pod, since the kubelet does not ask again.
    wrong_if: If a new pod gets its certificate, the signer has changed since.
    matches: ['PodCertificateRequest was permanently denied: reason="UnsupportedKeyType" message="use ED25519"']
    ignores: ['PodCertificateRequest was issued']
  - id: kubelet-cache-behind
    pattern: 'object \\?"[^"]+"/\\?"(?P<object>[^"\\]+)\\?" not registered|failed to sync (?P<object>secret|configmap) cache: timed out waiting for the condition'
    cause: api_unavailable.kubelet
    title: its node's kubelet has not read {object} from the API server
    explanation: That passes within seconds of a kubelet's start, unless it cannot reach the API server.
    fix: Look in the kubelet's log on that node for why its requests fail, or replace the pod.
    matches: ['MountVolume.SetUp failed for volume "conf" : object "shop"/"settings" not registered', 'failed to sync secret cache: timed out waiting for the condition']
    ignores: ['no kind "Widget" is registered']
