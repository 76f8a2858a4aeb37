# Databases, brokers, proxies and agents that stop over their own configuration or data.
version: 1
signatures:
  - id: server-setting-rejected
    pattern: 'failed_to_prepare_configuration|insufficient parameter settings|default discovery settings are unsuitable|must be enabled if security is enabled|requirement failed: .*(?:listener|broker|quorum|controller|node\.id)|member count is unequal|unrecognized feature gate|Fatal errors found in configuration|unknown (?:configuration property|keyword) ''|could not build \w+_hash|unknown type: "[^"]+" for id: |error decoding ''(?:receivers|exporters|processors|extensions|connectors)''|references (?:receiver|exporter|processor|extension) "[^"]+" which is not configured|Only one datasource per organization|CONFIG ERROR:|Error loading config \(--config\.file|parsing YAML file \S+: [^y]|field not found, node: \w+|is neither a builtin setting|Invalid value for option ''-|Syntax error on line \d+ of|Proto constraint validation failed|refusing to start due to insecure SECRET_KEY|Error loading rule file patterns|not an IP address or file|plugin/forward: no nameservers found|couldn''t find local name "[^"]+" in the initial cluster|but missing from --initial-(?:cluster|advertise)|MYSQL_USER="root", MYSQL_USER and|are set \(but are exclusive\)|mysqld failed while attempting to check config|Didn.t find a registered implementation for'
    cause: bad_config.file
    permanent: true
    title: it rejects its configuration
    matches: ['Error during startup: {error,failed_to_prepare_configuration}', 'requirement failed: inter.broker.listener.name must be a listener name', "[config] es: unknown configuration property 'hosts'.", '''exporters'' unknown type: "logging" for id: "logging"', 'plugin/forward: no nameservers found', 'Didn''t find a registered implementation for ''shop.filter'' with type URL: ''''']
    ignores: ['requirement failed: offset must be positive', 'registered implementation for shop.filter']
  - id: certificate-file-absent
    pattern: 'cannot load certificate(?: key)? "(?P<path>[^"]+)".*No such file|SSLCertificateFile: file ''(?P<path>[^'']+)'' does not exist'
    cause: bad_config.missing_file
    rank: outer
    title: the certificate {path} is not there
    fix: Mount the Secret that holds it there, under that file name.
    matches: ['nginx: [emerg] cannot load certificate "/etc/tls/tls.crt": BIO_new_file() failed (SSL: error:80000002:system library::No such file or directory)']
    ignores: ['loaded certificate "/etc/tls/tls.crt"']
  - id: https-without-certificate
    pattern: 'Key material not provided to setup HTTPS|No server certificate was specified'
    cause: bad_config.no_certificate
    permanent: true
    title: it is set to serve HTTPS and is given no certificate
    fix: Mount a certificate and name it in its settings. Behind a proxy that ends TLS, serve HTTP instead (KC_HTTP_ENABLED=true for Keycloak, only http:// in ASPNETCORE_URLS for .NET).
    matches: ['ERROR: Key material not provided to setup HTTPS.', 'System.InvalidOperationException: Unable to configure HTTPS endpoint. No server certificate was specified']
    ignores: ['loaded key material from /certs']
  - id: keycloak-not-built
    pattern: '''--optimized'' flag was used for first ever server start|build time options have values that differ from what is persisted'
    cause: bad_config.flag
    permanent: true
    title: Keycloak starts with --optimized, and its image was not built with these options
    fix: Run "kc.sh build" in the image with the same build options, or start without --optimized (startOptimized false with the operator).
    matches: ['ERROR: The ''--optimized'' flag was used for first ever server start.', 'The following build time options have values that differ from what is persisted - the new values will NOT be used until another build is run: kc.db']
    ignores: ['next time, start the server with --optimized']
  - id: lost-and-found
    pattern: '''lost\+found'' is not in the form of topic-partition'
    cause: bad_config.data_directory
    permanent: true
    title: it takes the volume's lost+found folder for its own data
    fix: Point log.dirs at a folder below the mount, or mount the volume with subPath.
    matches: ["Found directory /data/lost+found, 'lost+found' is not in the form of topic-partition"]
    ignores: ['skipping lost+found']
  - id: secret-file-too-open
    pattern: 'permissions on (?P<path>\S+) are too open|(?P<path>/\S+) must be accessible by owner only|file "(?P<path>[^"]+)" (?:has group or world access|must be owned by)|Permissions \d+ for ''(?P<path>[^'']+)'' are too open'
    cause: permission_denied.too_open
    permanent: true
    title: it refuses {path}, whose owner or mode lets others read it
    explanation: With fsGroup, the kubelet makes a volume's files group-readable each time it mounts them.
    fix: 'From a Secret, mount it with defaultMode 0400; with fsGroup, have an init container copy it and set its owner and mode. On a claim, set fsGroupChangePolicy: OnRootMismatch and correct its mode once.'
    matches: ['Cookie file /var/lib/rabbitmq/.erlang.cookie must be accessible by owner only', 'private key file "/certs/tls.key" has group or world access']
    ignores: ['read permissions on /keys/key']
  - id: memory-lock-denied
    pattern: 'Failed to lock memory.*|memory locking requested .* but memory is not locked|failed to set memlock rlimit.*'
    cause: permission_denied.mlock
    rank: outer
    permanent: true
    title: it may not lock its memory
    fix: Add the capability IPC_LOCK (SYS_RESOURCE to raise the limit), or turn memory locking off.
    matches: ['Error initializing core: Failed to lock memory: cannot allocate memory']
    ignores: ['locked 64 MiB of memory']
  - id: stored-data-damaged
    pattern: 'Bad magic header in tc log|corrupted cluster config file|Was the raft log corrupted|is older than the last zxid|Unable to load database on disk|Could not read commit log descriptor|Suspiciously many .{0,40}broken parts|corrupted block \w+|segments are not sequential|out of sequence m-mapped chunk|block time ranges overlap|invalid (?:record length at|resource manager ID in) .*checkpoint|Missing MLOG_CHECKPOINT|Your database may be corrupt|Corruption: |snap: snapshot file doesn.t exist|invalid freelist page|page \d+ already freed|invalid database$|CorruptStateException|TranslogCorruptedException|InvalidOffsetException|not_a_dets_file|cannot_recover|could not open file "(?:global|pg_\w+)/[^"]+": No such file or directory|bad (?:WAL|wal) (?:segment|record)|ibdata1.* (?:is corrupt|checksum mismatch)|incorrect checksum in control file|failed to read WAL, cannot be repaired|could not locate required checkpoint record|due to missing featureCompatibilityVersion document'
    cause: corrupt_data
    permanent: true
    title: its stored data cannot be read
    matches: ['opening storage failed: get segment range: segments are not sequential', 'tocommit(812) is out of range [lastIndex(0)]. Was the raft log corrupted, truncated, or lost?', 'FATAL:  incorrect checksum in control file']
    ignores: ['found healthy block 01HX']
  - id: stored-data-suspect
    pattern: 'Fatal error loading the DB|(?:\b|_)(?i:corrupt(?:ed|ion)?)\b|checksum (?:mismatch|failed)|invalid checksum'
    cause: corrupt_data
    rank: vague
    title: its stored data seems to be damaged
    matches: ['replay stopped: record 12 is corrupted', 'MDB_CORRUPTED: Located page was wrong type']
    ignores: ['verified 12 checksums']
  - id: stored-data-version
    pattern: 'Cannot boot server version \d+ on data directory built by version|Upgrade (?:after a crash )?is not supported|Downgrade is not supported|found backend type \w+, expected xl|failed_to_initialize_feature_flags_registry|disabled_required_feature_flag|incompatible_feature_flags|IndexFormatToo(?:Old|New)Exception|cluster cannot be downgraded|Incompatible SSTable found|unsupported storage version|no migration found for version \d+|created by a (?:newer|later) version|version of MongoDB is too recent|plugin prerequisites not met|requires a greater version of Jenkins|This version of Kibana .* is incompatible|migration \d+ was previously applied but'
    cause: version_mismatch.data
    permanent: true
    title: its data, plugins or peers are of a version that it cannot work with
    fix: Go back to the last version that ran, then upgrade in the steps that its makers give.
    matches: ['Cannot boot server version 80036 on data directory built by version 80300. Downgrade is not supported', 'error: migration 14 was previously applied but is missing in the resolved migrations', 'error: migration 14 was previously applied but has been modified']
    ignores: ['data directory built by version 80300', 'Server at db:27017 reports minimum wire version 30, but this version of the Node.js Driver requires at most 27', 'migration 14 was previously applied, skipping']
  - id: volume-lost
    pattern: '(?:(?P<path>/[\w./@+-]+)[''"]?: )?(?P<error>Stale (?:NFS )?file handle|input/output error|Transport endpoint is not connected)'
    cause: volume_attach.io
    title: 'the volume under {path|its data} has failed: {error}'
    explanation: The mount is still there, and the disk or server behind it is not.
    fix: Check the storage, then delete the pod so that the volume is mounted anew; a restart of the container keeps the old mount.
    matches: ['write /data/db/000012.log: input/output error', 'java.io.IOException: Stale file handle']
    ignores: ['input/output buffers are 4 KiB']
  - id: server-sealed
    pattern: 'core: (?:security barrier not initialized|seal configuration missing|vault is sealed)|stored unseal keys are supported, but none were found|Sealed +true'
    cause: readiness_probe.sealed
    title: Vault is sealed or was never initialised
    explanation: Without auto-unseal, Vault starts sealed after every restart.
    fix: 'Unseal it, after "vault operator init" if it is new: kubectl -n {namespace} get pods -l vault-sealed=true'
    matches: ['[INFO]  core: seal configuration missing, not initialized']
    ignores: ['[INFO]  core: vault is unsealed']
  - id: no-quorum
    pattern: 'master not discovered (?:or elected )?yet|cluster-manager not discovered|No cluster leader|Waiting for Mnesia tables|timeout_waiting_for_tables|failed to reach primary view|CLUSTERDOWN|waiting for leader to bootstrap|Unable to gossip with any'
    cause: readiness_probe.quorum
    rank: vague
    title: it waits for enough of its peers to form a cluster
    fix: Get the other members running. If each waits for the next, use podManagementPolicy Parallel and publishNotReadyAddresses.
    matches: ['master not discovered or elected yet, an election requires at least 2 nodes', 'Waiting for Mnesia tables for 30000 ms, 9 retries left']
    ignores: ['elected as the cluster leader', 'too many unhealthy instances in the ring']
  - id: ring-unhealthy
    pattern: 'too many unhealthy instances in the ring|at least \d+ live replicas required|: empty ring|instance\(s\) with a problem in the ring'
    cause: readiness_probe.quorum
    rank: vague
    title: its hash ring has too few healthy members
    explanation: In Loki, Mimir and Tempo, a member that was not shut down cleanly can stay in the ring after its pod is gone.
    fix: Get the other members running, and forget those that are gone on the ring page. Check that replication_factor is no more than the number of ingesters.
    matches: ['at least 2 live replicas required, could only find 1', 'query failed: too many unhealthy instances in the ring', 'found an existing instance(s) with a problem in the ring']
    ignores: ['instance joined the ring']
  - id: address-claimed
    pattern: 'is already using the IPv[46] address (?P<address>[\w.:]*\w)'
    cause: conflict.address
    title: another node has registered the address {address}
    fix: Set IP_AUTODETECTION_METHOD so that it picks the node's real interface, or delete the stale node.
    matches: ["Calico node 'a' is already using the IPv4 address 172.18.0.1."]
    ignores: ['Using autodetected IPv4 address on interface eth0']
  - id: metadata-service-silent
    pattern: 'ec2imds: \w+, .*(?:deadline exceeded|request canceled|i/o timeout)|EC2MetadataRequestError|EC2MetadataError'
    cause: response_timeout.metadata
    rank: vague
    title: the node's instance metadata service does not answer it
    explanation: With a hop limit of 1, the answers of IMDSv2 never reach a pod that is not on the host's network.
    fix: Give it its region, VPC and identity as settings, or raise the nodes' metadata hop limit to 2.
    matches: ['failed to fetch VPC ID from instance metadata: operation error ec2imds: GetMetadata, canceled, context deadline exceeded']
    ignores: ['fetched VPC ID from ec2imds']
  - id: bgp-not-established
    pattern: 'BGP not established with (?P<peers>[\w.:,]*\w)'
    cause: readiness_probe.bgp
    title: it has no BGP session with {peers}
    fix: Open TCP port 179 between the nodes, and check that IP_AUTODETECTION_METHOD picks each node's real interface.
    matches: ['calico/node is not ready: BIRD is not ready: BGP not established with 192.0.2.4,192.0.2.5']
    ignores: ['Number of node(s) with BGP peering established = 2']
  - id: redis-full
    pattern: 'command not allowed when used memory'
    cause: out_of_memory.server
    title: the Redis server that it uses has reached its maxmemory
    fix: Raise maxmemory on that server, or give it a maxmemory-policy that evicts.
    matches: ['OOM command not allowed when used memory > ''maxmemory''.']
    ignores: ['maxmemory is 2gb']
  - id: etcd-full
    pattern: 'mvcc: database space exceeded|(?i:alarm)(?:\(s\))?: ?NOSPACE'
    cause: disk_full.etcd
    title: etcd has reached its space quota and takes no writes
    fix: Compact and defragment etcd, or raise --quota-backend-bytes, and then run "etcdctl alarm disarm".
    matches: ['etcdserver: mvcc: database space exceeded', 'Active Alarm(s): NOSPACE']
    ignores: ['database space in use: 80 MB']
  - id: replica-diverged
    pattern: 'requested timeline \d+ (?:is not a child|does not contain)|is not in this server''s history|requested WAL segment \w+ has already been removed|highest timeline \d+ of the primary is behind'
    cause: corrupt_data.replica
    title: a replica's data can no longer follow the primary
    fix: Make sure that the primary is sound, and then clone the replica from it again.
    matches: ['FATAL:  requested timeline 4 is not a child of this server''s history', 'ERROR:  requested WAL segment 000000010000000000000007 has already been removed']
    ignores: ['selected new timeline ID: 4']
  - id: shared-memory-small
    pattern: 'could not resize shared memory segment .*No space left on device|out of shared memory\. Please try to raise|insufficient shared memory \(shm\)'
    cause: disk_full.shm
    rank: outer
    title: its /dev/shm is full
    explanation: A container gets 64 MiB there, whatever its memory limit.
    fix: Mount an emptyDir with medium Memory at /dev/shm.
    matches: ['ERROR:  could not resize shared memory segment "/PostgreSQL.1" to 8388608 bytes: No space left on device']
    ignores: ['dynamic shared memory type is posix']
  - id: no-private-address
    pattern: 'no (?:useable |usable )?address found for (?:interfaces )?\[|No private IP address found, and explicit IP not provided|Failed to find any valid interface to use'
    cause: bad_config.interface
    permanent: true
    title: it finds no address of its own to give its peers
    explanation: It looks for a private address or an interface of a usual name, and this pod has neither.
    fix: Name the interface, or set the address that it advertises to the pod's IP from status.podIP.
    matches: ['failed to get instance address: no useable address found for interfaces [eth0 en0]', 'Failed to get final advertise address: No private IP address found, and explicit IP not provided']
    ignores: ['using address 10.0.0.4 of interface eth0']
  - id: writes-refused
    pattern: '\b(?P<code>NOREPLICAS|MISCONF|NOT_ENOUGH_REPLICAS|NotEnoughReplicasException|cluster_block_exception)\b'
    cause: forbidden.writes
    title: the server takes no writes at present ({code})
    explanation: A server refuses writes that it could not keep safe, as when it lacks replicas or cannot save to its disk.
    fix: Give the server the replicas or the disk that its settings ask for, or relax those settings.
    matches: ['MISCONF Redis is configured to save RDB snapshots, but it is unable to persist to disk', 'NOREPLICAS Not enough good replicas to write.']
    ignores: ['misconfigured replicas: 0']
  - id: database-absent
    pattern: 'database \\?"(?P<database>[^"\\]+)\\?" does not exist|Unknown database ''(?P<database>[^'']+)'''
    cause: missing_reference.database
    rank: outer
    title: the server has no database {database}
    fix: Correct the database's name in its settings, or create {database} on that server.
    matches: ['FATAL:  database "orders" does not exist', "ERROR 1049 (42000): Unknown database 'orders'"]
    ignores: ['database "orders" already exists']
