# What the kubelet and the storage drivers say of a pod that cannot start.
version: 1
signatures:
  - id: image-absent
    pattern: '(?:pull|image|reference).*(?:manifest unknown|(?::|desc =) not found\b|manifest for \S+ not found|name unknown|404 Not Found)|Tag \S+ was deleted or has expired|Tag \S+ not found in repository'
    cause: image_not_found
    permanent: true
    title: the registry has no such image or tag
    matches: ['Failed to pull image "shop/web:9": rpc error: code = NotFound desc = failed to resolve reference "docker.io/shop/web:9": docker.io/shop/web:9: not found', 'Tag v9 not found in repository registry.example/shop/web', 'Failed to pull image "web:9": rpc error: code = NotFound desc = not found']
    ignores: ['Failed to pull image "shop/web:9": dial tcp: lookup registry.example: no such host']
  - id: image-name-invalid
    pattern: 'invalid reference format|couldn.t parse image|InvalidImageName'
    cause: image_not_found.invalid_name
    permanent: true
    title: the image's name is malformed
    matches: ['Failed to apply default image tag "web:": couldn''t parse image reference "web:": invalid reference format']
    ignores: ['parsed image reference']
  - id: image-never-pulled
    pattern: 'not present with pull policy of Never'
    cause: image_not_found.never_pull
    permanent: true
    title: the image is not on the node, and its pull policy is Never
    matches: ['Container image "web:dev" is not present with pull policy of Never']
    ignores: ['Container image "web:dev" already present on machine']
  - id: image-denied-or-absent
    pattern: 'pull access denied(?: for|,).*|requested access to the resource is denied'
    cause: image_auth.or_absent
    permanent: true
    title: the registry refuses the pull, or has no such repository
    explanation: This registry gives one answer for a private repository and for a misspelt one.
    matches: ["pull access denied for shop/web, repository does not exist or may require 'docker login'"]
    ignores: ['pull access granted']
  - id: image-refused
    pattern: 'pull.*(?:401 Unauthorized|403 Forbidden|no basic auth credentials|unauthorized\b.*|authorization failed.*|authentication required|denied: .*)|unable to retrieve auth token: invalid username/password.*'
    cause: image_auth
    permanent: true
    title: the registry refuses the pull
    matches: ['Failed to pull image "ghcr.example/a:1": failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized', 'initializing source docker://registry.example/a:1: unable to retrieve auth token: invalid username/password: unknown']
    ignores: ['Failed to pull image "a:1": 429 Too Many Requests']
  - id: image-platform
    pattern: 'no match for platform in manifest.*|no matching manifest for \S+|no image found in (?:manifest list|image index) for architecture'
    cause: wrong_architecture.image
    rank: outer
    permanent: true
    title: the image has no build for this node's platform
    matches: ['Failed to pull image "a:1": no match for platform in manifest: not found']
    ignores: ['matched platform linux/amd64']
  - id: registry-fails
    pattern: '(?:pull|pinging container registry|reading (?:manifest|blob)).*(?P<status>\b500 Internal Server Error|\b50[23] (?:Bad Gateway|Service (?:Temporarily )?Unavailable)|status(?: code)?:? 5[0-2]\d\b|\b52\d (?:status code|<none>))|RegistryUnavailable|because the registry is unavailable'
    cause: connection_refused.registry
    title: the registry fails ({status|it is unavailable})
    explanation: The image's name and the credentials may well be right.
    fix: See why the registry, or a mirror or proxy before it, fails; the kubelet tries again by itself.
    wrong_if: If other images come from there, this one's stored data is damaged; push it again.
    matches: [{line: 'failed to pull and unpack image "a:1": unexpected status from GET request to https://registry.example/v2/a/blobs/1: 500 Internal Server Error', title: the registry fails (500 Internal Server Error)}, 'pinging container registry registry.example: received unexpected HTTP status: 502 Bad Gateway']
    ignores: ['GET /orders: 500 Internal Server Error']
  - id: registry-policy
    pattern: 'registry \S+ is blocked in \S+|pull.*(?:412 Precondition Failed|cannot be pulled due to configured policy|402 Payment Required).*'
    cause: admission_denied.registry
    rank: outer
    permanent: true
    title: a policy of the registry or the node forbids this image
    fix: Use an image that the policy allows, as one that is signed, scanned or from another registry, or change the policy.
    wrong_if: If it can be pulled by hand on the node, the policy has changed since.
    matches: ['initializing source docker://a.example/b:1: registry a.example is blocked in /etc/containers/registries.conf', 'failed to pull and unpack image "a:1": unexpected status from HEAD request: 412 Precondition Failed']
    ignores: ['PUT /orders/1: 412 Precondition Failed']
  - id: not-an-image
    pattern: 'unexpected media type (?P<type>\S+) for .*|unsupported image-specific operation on artifact with type \\?"(?P<type>[^"\\]+)|mismatched image rootfs and manifest layers'
    cause: image_not_found.not_an_image
    rank: outer
    permanent: true
    title: what the name leads to is no container image ({type|another artifact})
    fix: Correct the image's name. A web page in its place comes from a proxy, or from a host that is no registry.
    matches: ['failed to unpack image on snapshotter overlayfs: unexpected media type text/html for sha256:1: not found', 'unsupported image-specific operation on artifact with type "application/vnd.cncf.helm.config.v1+json"']
    ignores: ['media type application/vnd.oci.image.index.v1+json']
  - id: pull-throttled-by-kubelet
    pattern: 'pull QPS exceeded'
    cause: rate_limited.kubelet
    title: the kubelet's own limit on pulls holds it back
    fix: Raise registryPullQPS and registryBurst in the kubelet's configuration, or start fewer pods at once.
    matches: ['Failed to pull image "a:1": pull QPS exceeded']
    ignores: ['registry QPS is 5']
  - id: pull-cut-off
    pattern: '(?:pull and unpack|copying system image|reading blob|writing blob).*(?:unexpected EOF|stream error: stream ID \d+.*)'
    cause: connection_refused.reset
    title: the download of a layer is cut off
    fix: Look for a proxy or firewall between the node and the registry that ends long downloads.
    matches: ['failed to pull and unpack image "a:1": short read: expected 900 bytes but got 12: unexpected EOF']
    ignores: ['parse config: unexpected EOF']
  - id: pod-addresses-exhausted
    pattern: 'failed to assign an IP address|no IP addresses available in range|no (?:more )?(?:free|available) (?:IP )?(?:addresses|IPs)|InsufficientFreeAddresses|range is full|No more free affine blocks|IP_SPACE_EXHAUSTED|No more IPs available|no IPs currently available|all CIDR ranges are exhausted|Failed to allocate (?:address|pool): No available'
    cause: pod_network.addresses
    title: there are no pod addresses left
    fix: Free or add addresses in the node's subnet or pod range, or run fewer pods per node.
    matches: ['plugin type="bridge" failed (add): failed to allocate for range 0: no IP addresses available in range set: 10.244.1.1-10.244.1.254', 'postIpamFailure No more IPs available']
    ignores: ['assigned an IP address']
  - id: cni-not-ready
    pattern: 'NetworkPluginNotReady|cni (?:plugin not initialized|config uninitialized)|No CNI configuration file|failed to find plugin "[^"]+" in path|no (?:valid )?networks found in /etc/cni'
    cause: pod_network.no_plugin
    title: the node has no working CNI plugin
    matches: ['no valid networks found in /etc/cni/net.d', 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:cni plugin not initialized']
    ignores: ['cni plugin initialized']
  - id: volume-held-elsewhere
    pattern: 'Multi-Attach error for volume "(?P<volume>[^"]+)"|VolumeInUse|RESOURCE_IN_USE_BY_ANOTHER_RESOURCE|rbd image \S+ is still being used|is (?:currently|already) attached to (?:a )?(?:different |another )?node|volume is already attached to a'
    cause: volume_attach.held
    title: volume {volume|of its claim} is still attached to another node
    explanation: A ReadWriteOnce volume serves one node at a time, so a rolling update that starts the new pod elsewhere first waits for ever.
    fix: 'Stop the pod that holds it, and use strategy Recreate for this workload: kubectl get volumeattachments'
    matches: ['Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) web-1']
    ignores: ['AttachVolume.Attach succeeded for volume "pvc-1"']
  - id: csi-driver-absent
    pattern: 'driver name (?P<driver>\S+) not found in the list of registered CSI drivers|CSINode \S+ does not contain driver (?P<driver>\S+)'
    cause: volume_attach.no_driver
    title: the CSI driver {driver} does not run on its node
    fix: 'Get the driver''s node pod running there: kubectl get csinodes'
    matches: ['MountVolume.MountDevice failed: driver name disk.csi.example.com not found in the list of registered CSI drivers']
    ignores: ['registered CSI driver disk.csi.example.com']
  - id: mount-failed
    pattern: '(?P<error>hostPath type check failed: .*|mount\.nfs\d?: .*|wrong fs type|bad option; for several filesystems|mount error\(\d+\).*)|(?P<error>already mounted or mount point busy|failed to prepare subPath for volumeMount.*|iscsiadm: .*|Failed to resolve \S+\.efs\.\S+|bad superblock on \S+)|(?P<error>failed to fulfil mount request: .*|special device \S+ does not exist)|volume-subpaths/.* to rootfs .*(?P<error>no such file or directory)'
    cause: volume_attach.mount
    rank: outer
    title: 'its volume cannot be mounted: {error}'
    fix: Make the path, share or device that the volume names available on that node, or correct the volume.
    matches: ['MountVolume.SetUp failed for volume "data" : mount.nfs: access denied by server while mounting nfs:/data', 'mount: /var/lib/kubelet/x: /dev/longhorn/pvc-1 already mounted or mount point busy.', 'error mounting "/var/lib/kubelet/pods/1/volume-subpaths/conf/web/0" to rootfs at "/etc/a.conf": no such file or directory']
    ignores: ['MountVolume.SetUp succeeded for volume "data"']
  - id: mount-onto-file
    pattern: 'error mounting .* not a directory|trying to mount a directory onto a file|invalid mount config for type|make mountpoint .* read-only file system|\bEISDIR\b|IsADirectoryError'
    cause: bad_config.mount
    permanent: true
    title: a volume cannot be mounted at the path that it is given
    fix: Correct its mountPath. To mount one file, make subPath equal to a key of the ConfigMap or Secret.
    matches: ['Error: EISDIR: illegal operation on a directory, open ''/etc/shop.json''', 'error mounting "/var/lib/kubelet/x" to rootfs at "/etc/app.conf": not a directory: unknown']
    ignores: ['mounted a directory']
  - id: image-pull-ran-out
    pattern: '(?:pull|unpack|extract|copy).*(?:context canceled|context deadline exceeded)'
    cause: response_timeout.pull
    rank: vague
    title: the pull does not finish in time
    explanation: A large image on a slow link is cut off by the kubelet's runtimeRequestTimeout or the runtime's progress timeout, and starts again.
    fix: Pull the image on the node ahead of time or from a nearer registry, or raise that timeout.
    matches: ['Failed to pull image "a:1": rpc error: code = Canceled desc = failed to pull and unpack image "a:1": context canceled']
    ignores: ['request ended: context canceled']
  - id: image-absent-then-refused
    pattern: 'code = NotFound desc = failed to (?:pull|resolve).*: not found, .*(?:401|403)'
    cause: image_not_found
    rank: outer
    permanent: true
    title: the registry has no such image or tag
    explanation: The kubelet tried with its credentials and then without, and only the first answer counts.
    matches: ['[rpc error: code = NotFound desc = failed to resolve reference "a:1": a:1: not found, rpc error: failed to fetch anonymous token: 401 Unauthorized]']
    ignores: ['failed to resolve reference "a:1": 401 Unauthorized']
  - id: image-short-name
    pattern: 'short-name \S+ did not resolve to an alias|short name mode is enforcing'
    cause: image_not_found.short_name
    permanent: true
    title: the image's name has no registry, and this runtime assumes none
    fix: Write the image with its registry, as in docker.io/library/NAME.
    matches: ['short-name "web:1" did not resolve to an alias and no unqualified-search registries are defined']
    ignores: ['resolved "web" as an alias']
  - id: image-format-retired
    pattern: 'Schema 1 images have been deprecated|manifest\.v1\+prettyjws" is no longer supported|manifest version 2, schema 1 support is disabled'
    cause: version_mismatch.image
    rank: outer
    permanent: true
    title: the image is in a format that this runtime no longer reads
    fix: Use a newer tag, or push the image again with a current tool.
    matches: ['Pulling Schema 1 images have been deprecated and disabled by default since containerd v2.0']
    ignores: ['pulled a schema 2 image']
  - id: container-name-reserved
    pattern: 'failed to reserve (?:container|sandbox) name|name is reserved|container name "[^"]+" is already in use|requests that are timing out in CRI-O due to system load.*'
    cause: conflict.runtime
    title: the node's runtime is still busy with an earlier try to create it
    explanation: That follows from a create call that timed out, most often on a node whose disk is saturated.
    fix: Check the disk load of the node, and restart its container runtime if it does not catch up.
    matches: ['failed to reserve container name "app_web-0_a_1_0": name "app_web-0_a_1_0" is reserved for "2"', 'kubelet may be retrying requests that are timing out in CRI-O due to system load: context deadline exceeded']
    ignores: ['reserved 2 CPUs']
  - id: process-cannot-be-set-up
    pattern: '(?P<error>chdir to cwd \("[^"]+"\) set in config.json failed: no such file or directory|invalid environment variable.*|nul byte \(\\x00\) in the environment|argument list too long)'
    cause: bad_config.process
    permanent: true
    title: 'its process cannot be set up: {error}'
    fix: 'Correct its workingDir or env. In a namespace with thousands of Services, enableServiceLinks: false keeps the environment small.'
    matches: ['exec /app/server: argument list too long', 'chdir to cwd ("/srv") set in config.json failed: no such file or directory']
    ignores: ['read 12 environment variables']
  - id: bridge-has-old-range
    pattern: '"(?P<bridge>\w+)" already has an IP address different from (?P<range>[\d./]+)'
    cause: pod_network.bridge
    permanent: true
    title: the node's bridge {bridge} still has an earlier range than {range}
    fix: 'Drain the node and delete the bridge there, so that the plugin makes it anew: ip link delete {bridge}'
    matches: ['failed to set bridge addr: "cni0" already has an IP address different from 10.244.1.1/24']
    ignores: ['"cni0" has the address 10.244.1.1/24']
  - id: cni-agent-absent
    pattern: '/run/(?P<agent>flannel)/subnet\.env: no such file|/var/lib/(?P<agent>calico)/nodename: no such file|unable to connect to (?P<agent>Cilium) (?:daemon|agent)'
    cause: pod_network.agent
    rank: outer
    title: the {agent} agent does not run on its node
    fix: Find why the pod of {agent} on that node is absent or failing.
    matches: ['plugin type="flannel" failed (add): open /run/flannel/subnet.env: no such file or directory']
    ignores: ['wrote /run/flannel/subnet.env']
  - id: node-unknown-to-storage
    pattern: 'AttachVolume\.Attach failed .*code = NotFound desc = .*\b(?:host|node|instance)\b.*not found'
    cause: volume_attach.node_unknown
    rank: outer
    title: the storage system does not know its node
    fix: 'Restart the driver''s pod on that node, so that it registers the node again: kubectl get csinodes -o yaml'
    matches: ['AttachVolume.Attach failed for volume "pvc-1" : rpc error: code = NotFound desc = instance "i-1" not found']
    ignores: ['AttachVolume.Attach failed for volume "pvc-1" : rpc error: code = NotFound desc = volume not found']
  - id: image-signature-rejected
    pattern: 'Source image rejected: .*|SignatureValidationFailed'
    cause: admission_denied.signature
    rank: outer
    permanent: true
    title: the node's signature policy rejects the image
    fix: Sign the image with a key that the policy trusts, or allow its registry in /etc/containers/policy.json.
    matches: ['Source image rejected: A signature was required, but no signature exists']
    ignores: ['image signature accepted']
  - id: image-damaged
    pattern: 'unexpected commit (?:digest|size) \S+ expected.*|failed size validation: .*|failed to extract layer .*(?:invalid (?:tar )?header|invalid checksum)'
    cause: corrupt_data.image
    title: a layer of the image arrives damaged
    fix: Pull it past any mirror or proxy to see which holds the bad copy, and push the image again if the registry does.
    matches: ['failed commit on ref "layer-sha256:1": unexpected commit digest sha256:2, expected sha256:1: failed precondition']
    ignores: ['failed to extract layer sha256:1: write /var/lib/a: no space left on device']
  - id: capabilities-not-granted
    pattern: 'unable to apply (?:caps|bounding set): operation not permitted'
    cause: permission_denied.capability
    permanent: true
    title: the node's runtime may not grant a capability that it asks for
    fix: Drop the capabilities that this node withholds from its runtime, such as SYS_MODULE on Talos.
    matches: ['unable to start container process: unable to apply caps: operation not permitted']
    ignores: ['applied caps NET_ADMIN']
  - id: cpu-limit-refused
    pattern: 'cpu\.(?:cfs_quota_us|max)\W{0,3}: invalid argument'
    cause: bad_config.cpu_limit
    title: the kernel refuses its CPU limit
    fix: Keep the CPU limit within that of the cgroup above it, as where the node is itself a container.
    matches: ['error setting cgroup config for procHooks process: failed to write "400000": write /sys/fs/cgroup/cpu/a/cpu.cfs_quota_us: invalid argument']
    ignores: ['cpu.max is 400000 100000']
  - id: sysctl-forbidden
    pattern: 'forbidden sysctl: \\?"(?P<sysctl>[^"\\]+)'
    cause: admission_denied.sysctl
    permanent: true
    title: the kubelet does not allow the sysctl {sysctl}
    fix: Remove it from the pod, or list it in the kubelet's allowedUnsafeSysctls.
    matches: ['Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted']
    ignores: ['set sysctl net.core.somaxconn']
  - id: hostname-too-long
    pattern: 'FQDN (?P<name>\S+) is too long'
    cause: invalid_spec.hostname
    permanent: true
    title: its full name is too long for a host name
    fix: Shorten the pod's name or subdomain, or drop setHostnameAsFQDN.
    wrong_if: If it fails without that field too, its hostname or hostnameOverride is too long.
    matches: ['failed to construct FQDN from pod hostname and cluster domain, FQDN web-0.web.shop.svc.cluster.local is too long (64 characters is the max, 70 characters requested)']
    ignores: ['FQDN web-0.web is set']
  - id: kubelet-not-synced
    pattern: 'services have not yet been read at least once'
    cause: api_unavailable.kubelet
    title: its node's kubelet has not yet read the Services from the API server
    explanation: That passes within seconds of a kubelet's start, unless it cannot reach the API server.
    fix: Look in the kubelet's log on that node for why its requests fail.
    matches: ['services have not yet been read at least once, cannot construct envvars']
    ignores: ['read 12 services']
