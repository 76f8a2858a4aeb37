# Why a process cannot start or go on.
version: 1
signatures:
  - id: heap-exhausted
    pattern: 'JavaScript heap out of memory|\bOutOfMemoryError(?:: (?:Java heap space|Metaspace|GC overhead|Direct buffer))?|OutOfMemoryException|\bMemoryError\b|runtime: out of memory|Allowed memory size of \d+ bytes exhausted|std::bad_alloc|memory allocation of \d{4,} bytes failed|Cannot allocate memory|insufficient memory for the Java Runtime|Could not reserve enough space for|Perhaps out of memory|fatal error: out of memory|failed to allocate memory \(NoMemoryError\)|eheap_alloc: Cannot allocate'
    cause: out_of_memory.heap
    title: its runtime runs out of heap memory
    explanation: The program gave up by itself, before the kernel had to kill it.
    fix: Raise the memory limit and the runtime's heap size together (-Xmx, --max-old-space-size, memory_limit).
    matches: ['FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory', 'java.lang.OutOfMemoryError: Java heap space', 'fatal error: out of memory']
    ignores: ['java.lang.OutOfMemoryError: unable to create native thread', 'JVM arguments [-XX:+HeapDumpOnOutOfMemoryError, -Xmx1g]']
  - id: init-out-of-memory
    pattern: 'container init was OOM-killed|memory limit too low|unable to set memory limit to \d+ \(current usage|unable to apply cgroup configuration: .*cannot allocate memory|set memory limit \d+ too low'
    cause: out_of_memory
    permanent: true
    title: its memory limit is too low for a container to start at all
    fix: Check the unit of the limit, where 128m is a fraction of a byte and 128Mi is meant.
    matches: ['runc create failed: container init was OOM-killed (memory limit too low?)', 'unable to apply cgroup configuration: mkdir /sys/fs/cgroup/kubepods/pod1/2: cannot allocate memory']
    ignores: ['memory limit is 128Mi']
  - id: command-absent
    pattern: 'exec: \\?"(?P<command>[^"\\]+)\\?": (?:executable file not found|stat .*no such file or directory|is a directory)|(?:^|\| )exec (?P<command>\S+): no such file or directory|exec user process caused:? "?no such file or directory|(?P<command>[\w./-]+): command not found|^\S*sh: (?:(?:line )?\d+: )?(?:exec: )?(?:line \d+: )?(?P<command>[\w./-]+): not found|exec (?P<command>\S+) failed: No such file|executable file `(?P<command>[^`]+)` not found|: exec: (?P<command>\S+): not found|can.t find command \W(?P<command>[\w./-]+)|: line \d+: (?P<command>[\w./-]+\.sh): No such file or directory|Cannot open assembly \W(?P<command>[\w./-]+)\W+ No such file or directory|no command specified|bad interpreter|env: .?(?P<command>[\w.\\]+).?: No such file'
    cause: bad_command
    permanent: true
    title: '{command|its command} is not in the image, or its interpreter is not'
    matches: ['exec: "serve": executable file not found in $PATH: unknown', 'exec /app/start.sh: no such file or directory', '/bin/sh: 1: gunicorn: not found']
    ignores: ['open /etc/app.yaml: no such file or directory']
  - id: module-absent
    pattern: 'No module named ''?(?P<module>[\w.]+)|Cannot find (?:module|package) ''(?P<module>[^'']+)|cannot import name ''(?P<module>\w+)|ClassNotFoundException: (?P<module>[\w.$]+)|NoClassDefFoundError: (?P<module>[\w/$]+)$|Could not find or load main class (?P<module>\S+)|Unable to access jarfile (?P<module>\S+)|cannot load such file -- (?P<module>\S+)|can.t open file ''(?P<module>[^'']+)''|Could not load file or assembly ''(?P<module>[^'',]+)|Failed opening required ''(?P<module>[^'']+)|Class "(?P<module>[^"]+)" not found|Missing script: "?(?P<module>[\w:-]+)|no main manifest attribute|Could not import module "(?P<module>[^"]+)|The application ''(?P<module>[^'']+)'' does not exist|Bundler::GemNotFound'
    cause: bad_command.module
    permanent: true
    title: '{module|a module} is not in the image'
    fix: Rebuild the image with {module|that module} at a version that fits, or go back to the last image that ran.
    matches: ["ModuleNotFoundError: No module named 'yaml'", "Error: Cannot find module '/app/dist/main.js'", 'Caused by: java.lang.ClassNotFoundException: org.postgresql.Driver']
    ignores: ['loaded module named yaml']
  - id: library-absent
    pattern: '(?P<library>[\w.+-]+): cannot open shared object file(?:: No such file or directory)?|Error loading shared library (?P<library>[^:\s]+)(?:: No such file or directory)?|version .(?P<library>GLIBC\w*_[\d.]+). not found|symbol lookup error|Error relocating .*symbol not found'
    cause: bad_command.library
    permanent: true
    title: the image lacks the library {library|that it was built against}
    matches: ['app: error while loading shared libraries: libssl.so.1.1: cannot open shared object file: No such file or directory']
    ignores: ['loaded shared library libssl.so.3']
  - id: wrong-binary-format
    pattern: 'exec format error|cannot execute binary file'
    cause: wrong_architecture
    permanent: true
    title: its binary is built for another CPU architecture (exec format error)
    explanation: A script with no "#!" line fails in the same way.
    matches: ['exec /app/server: exec format error']
    ignores: ['date format error']
  - id: instruction-unsupported
    pattern: 'Illegal instruction|\bSIGILL\b|CPU does not support (?:x86-64|AVX)\S*|requires a CPU with AVX|can only be run on AMD64 processors with'
    cause: wrong_architecture.instruction
    permanent: true
    title: it dies of an illegal instruction, which this node's CPU lacks (often AVX)
    matches: ['Fatal glibc error: CPU does not support x86-64-v2', 'line 3: 58 Illegal instruction (core dumped) mongod']
    ignores: ['illegal argument']
  - id: file-permission
    pattern: '(?:(?P<path>/[\w./@+-]+)[''"’`]?:? (?:failed )?\(?(?:13: |1: |30: )?)?(?P<error>permission denied|operation not permitted|read-only file system)(?:[:,] (?:\w+ )?[''"](?P<path>[^''"]+))?|AccessDeniedException: (?P<path>/\S+)|Access to the path ''(?P<path>[^'']+)'' is denied|(?P<path>/[\w./-]+)''? is not writ(?:e)?able|Operating system error number (?:13|30) |does not have the access rights to the directory|\{error,e(?:acces|rofs)\}|(?P<path>/[\w./-]+): (?-i:eacces|erofs)\b|must be owned by|Unable to write to (?P<path>/[\w./-]+)|file access denied|Unable to write to the backend|create a lock file on a (?P<error>read-only directory)(?:: (?P<path>/[\w./-]+))?'
    cause: permission_denied
    title: 'it may not use {path|a file or capability}: {error|access is denied}'
    matches:
      - '[InnoDB] Operating system error number 13 in a file operation.'
      - {line: 'mkdir /data/cache: permission denied', title: 'it may not use /data/cache: permission denied'}
      - "PermissionError: [Errno 13] Permission denied: '/app/logs'"
      - 'nginx: [emerg] mkdir() "/var/cache/nginx/client_temp" failed (30: Read-only file system)'
      - 'java.nio.file.AccessDeniedException: /usr/share/elasticsearch/data/nodes'
      - {line: 'IllegalOperation: Attempted to create a lock file on a read-only directory: /srv/mongo', title: 'it may not use /srv/mongo: read-only directory'}
    ignores: ['git@example.com: Permission denied (publickey).', 'created a lock file in /srv/mongo']
  - id: command-not-executable
    pattern: 'exec: \\?"(?P<path>[^"\\]+)\\?": permission denied|^exec (?P<path>\S+): permission denied|exec (?P<path>\S+) failed: Permission denied|exec container process (?:\(missing dynamic library\?\) )?`(?P<path>[^`]+)`: Permission denied|open executable: Permission denied'
    cause: permission_denied.not_executable
    permanent: true
    title: '{path|its command} is not executable'
    fix: Make {path|the command} executable for the container's user, or run it through its interpreter.
    wrong_if: If its mode is right, the volume that holds it is mounted noexec, or a folder above it may not be entered.
    matches: [{line: 'unable to start container process: exec: "/opt/start.sh": permission denied: unknown', title: /opt/start.sh is not executable}, '[FATAL tini (7)] exec /opt/start.sh failed: Permission denied']
    ignores: ['open /opt/start.sh: permission denied']
  - id: wrong-owner
    pattern: '"(?P<path>[^"]+)" has wrong ownership|dubious ownership in repository at ''(?P<path>[^'']+)|(?P<path>/[\w./-]+) must be owned by .*|could not change permissions of directory "(?P<path>[^"]+)": Operation not permitted'
    cause: permission_denied.owner
    permanent: true
    title: it runs as another user than the one that owns {path}
    explanation: This program demands to be the owner, and fsGroup changes only the group.
    fix: Set runAsUser to the user that owns {path}, or chown it in an init container. On a new volume, a folder below the mount is made with the right owner.
    wrong_if: If chown fails too, the volume's file server maps every user to one.
    matches: ['FATAL:  data directory "/srv/pg" has wrong ownership', 'initdb: error: could not change permissions of directory "/srv/pg": Operation not permitted']
    ignores: ['The files belonging to this database system will be owned by user "postgres".']
  - id: data-directory-too-open
    pattern: 'data directory "(?P<path>[^"]+)" has (?:invalid permissions|group or world access)'
    cause: permission_denied.too_open
    permanent: true
    title: it refuses {path}, which others than its owner may write to
    explanation: With fsGroup, the kubelet makes a volume's files group-writable each time it mounts them.
    fix: Set the mode of {path} to 0700 in an init container, and drop fsGroup or set fsGroupChangePolicy to OnRootMismatch.
    wrong_if: If the mode does not hold, the volume's file system keeps no modes.
    matches: ['FATAL:  data directory "/srv/pg" has invalid permissions']
    ignores: ['fixing permissions on existing directory /srv/pg ... ok']
  - id: privileged-port
    pattern: 'listen tcp\d? \S*:(?P<port>\d+): bind: permission denied|bind\(\) to \S+:(?P<port>\d+) failed \(13: Permission denied|listen EACCES: permission denied|\(13\)Permission denied: AH00072: .*:(?P<port>\d+)|cannot bind socket \(Permission denied\)'
    cause: permission_denied.port
    permanent: true
    title: it may not listen on port {port|below 1024} without being root
    fix: Listen on a port above 1023, or add the capability NET_BIND_SERVICE.
    matches: ['listen tcp :80: bind: permission denied', '(13)Permission denied: AH00072: make_sock: could not bind to address 0.0.0.0:80']
    ignores: ['listen tcp :80: bind: address already in use']
  - id: must-not-be-root
    pattern: 'has runAsNonRoot and image (?:will run as root|has non-numeric user)|runAsUser breaks non-root policy'
    cause: permission_denied.run_as_non_root
    permanent: true
    title: runAsNonRoot is set and the image's user is root, or no number
    fix: Set securityContext.runAsUser to a number other than 0 that the image can run as.
    matches: ['container has runAsNonRoot and image will run as root']
    ignores: ['running as root']
  - id: port-taken
    pattern: '(?::(?P<port>\d+)\D{0,24})?(?:address (?:already )?in use|EADDRINUSE)(?:.*:(?P<port>\d+))?|Port (?P<port>\d+) (?:is|was) already in use|Connection in use: \(''[^'']*'', (?P<port>\d+)\)|port_already_used,(?P<port>\d+)'
    cause: port_in_use
    title: the port {port|that it listens on} is already taken
    matches: ['[ERROR] Connection in use: (''0.0.0.0'', 8080)', {line: 'listen tcp 0.0.0.0:9100: bind: address already in use', title: the port 9100 is already taken}, 'Error: listen EADDRINUSE: address already in use :::3000']
    ignores: ['address 10.0.0.4 is in use by this node']
  - id: disk-full
    pattern: '(?:(?P<path>/[\w./@+-]+)[''"]?: )?(?:no space left on device|disk quota exceeded)|database or disk is full|low.disk.space|(?:not enough|insufficient) (?:free )?disk space|flood.stage watermark|Operating system error number 28 |The table ''\S+'' is full|Errcode: 28|\benospc\b[^:]|disk is full|There is not enough space on the disk|Storage backend has reached its minimum free'
    cause: disk_full
    title: there is no space left for {path|its data}
    matches: ['write /data/wal/0001: no space left on device', 'PANIC: could not write to file "pg_wal/xlogtemp.31": No space left on device', 'mysqld: The table ''orders'' is full']
    ignores: [{line: 'inotify_add_watch /sys/fs/cgroup: no space left on device', why: the kernel says so of a watch limit too}]
  - id: inotify-limit
    pattern: 'inotify.*(?:has been reached|limit reached|no space left on device|too many open files|descriptors has been reached)|(?:fsnotify|file) ?watcher.*(?:too many open files|no space left on device)|limit for number of file watchers reached|no space left on device, watch\b'
    cause: os_limit.inotify
    rank: outer
    title: the node's inotify instances or watches are used up
    explanation: The limit is per user and per node, so all pods there that run as the same user share it.
    fix: 'Raise the limits on the node: sysctl -w fs.inotify.max_user_instances=8192 fs.inotify.max_user_watches=524288'
    matches: ['ENOSPC: no space left on device, watch ''/srv/site/index.js''', 'failed to create fsnotify watcher: too many open files', 'Error: ENOSPC: System limit for number of file watchers reached']
    ignores: ['added an inotify watch']
  - id: keyring-limit
    pattern: 'unable to (?:join session keyring|create session key).*disk quota exceeded'
    cause: os_limit.keys
    rank: outer
    title: its node has used up the kernel's keys, which the error calls a disk quota
    fix: Raise kernel.keys.maxkeys and kernel.keys.maxbytes on the node.
    matches: ['unable to join session keyring: unable to create session key: disk quota exceeded']
    ignores: ['write /data/a: disk quota exceeded']
  - id: open-files-limit
    pattern: 'too many open files|\bEMFILE\b|max file descriptors \[\d+\].* too low'
    cause: os_limit.open_files
    title: it runs out of file descriptors (too many open files)
    matches: ['accept tcp [::]:8080: accept4: too many open files']
    ignores: ['open files limit is 65536']
  - id: process-limit
    pattern: 'unable to create (?:new )?native thread|failed to create new OS thread|can.t (?:start new|spawn(?: \w+)?) thread|(?:fork|pthread_create)\W.*Resource temporarily unavailable'
    cause: os_limit.pids
    title: it may start no more threads or processes
    matches: ['runtime: failed to create new OS thread (have 12 already; errno=11)']
    ignores: ['started a new thread']
  - id: map-count-limit
    pattern: 'vm\.max_map_count \[?(?P<now>\d+)\]? is too low(?:, increase to at least \[(?P<needed>\d+))?'
    cause: os_limit.max_map_count
    permanent: true
    title: the node's vm.max_map_count of {now} is too low
    fix: 'Raise it on the node, or in a privileged init container: sysctl -w vm.max_map_count={needed|262144}'
    matches: ['max virtual memory areas vm.max_map_count [65530] is too low, increase to at least [262144]']
    ignores: ['vm.max_map_count = 262144']
  - id: data-corrupt
    pattern: 'could not locate a valid checkpoint record|invalid (?:primary checkpoint record|magic number|page in block)|Bad file format reading the append only file|(?:Short read or OOM|Wrong signature trying to) load(?:ing)? (?:the )?DB|CorruptIndexException|CorruptRecordException|database disk image is malformed|Database page corruption|WT_(?:PANIC|TRY_SALVAGE)|wal: (?:crc mismatch|max entry size)|walpb: crc mismatch|corruption in (?:segment|head chunk)|failed to (?:recover v3 backend from|find database) snapshot|freepages: failed to get all reachable|(?:file|data(?:base)?|index|log|block) (?:is|appears to be|may be) corrupt|structure needs cleaning|UNEXPECTED INCONSISTENCY|Unexpected end of file reading the append only file|Internal error in RDB reading|Unexpected EOF reading RDB file|FATAL AOF MANIFEST FILE ERROR|Fatal error: the truncated file is not the last file'
    cause: corrupt_data
    permanent: true
    title: its stored data cannot be read
    matches: ['PANIC: could not locate a valid checkpoint record', 'function at rdb.c:3249 -> Unexpected EOF reading RDB file', 'Bad file format reading the append only file appendonly.aof', '# Unexpected end of file reading the append only file appendonly.aof.3.incr.aof. You can: ']
    ignores: ['checked for corruption']
  - id: postgres-data-version
    pattern: 'initialized by PostgreSQL version (?P<old>[\d.]+), which is not compatible with this version (?P<new>\d+(?:\.\d+)?)'
    cause: version_mismatch.data
    permanent: true
    title: PostgreSQL {new} cannot open data written by version {old}
    explanation: The data is sound. A new major version needs pg_upgrade, or a dump and restore.
    fix: Go back to an image of version {old}, then upgrade the data on purpose.
    matches: ['DETAIL:  The data directory was initialized by PostgreSQL version 14, which is not compatible with this version 15.3.']
    ignores: ['starting PostgreSQL 15.3']
  - id: version-mismatch
    pattern: 'database files are incompatible|UnsupportedClassVersionError|NoSuchMethodError|Can.t handle RDB format version|Invalid featureCompatibilityVersion|Wrong mongod version|cannot (?:downgrade|upgrade) a node from version|Cannot (?:upgrade|downgrade) (?:server )?from|Invalid MySQL server (?:downgrade|upgrade)|Unsupported redo log format|incompatible (?:\w+ ){0,2}version|version \S+ is (?:not compatible|incompatible|not supported|too (?:old|new))|unsupported (?:\w+ )?version|server version mismatch|requires (?:at least )?Kubernetes|minimum (?:required |supported )?(?:Kubernetes )?version|chart requires kubeVersion|You must install or update \.NET|different Node\.js version|Can.t locate revision identified by|Migrations? (?:have failed validation|checksum mismatch)|schema version .*(?:newer|mismatch)|required feature flag|unknown service runtime\.v1|Unsupported \S+version: |UnsupportedVersionException|code = Unimplemented desc = unknown (?:method|service) \S+'
    cause: version_mismatch
    permanent: true
    title: two parts' versions do not fit
    matches: ["Can't handle RDB format version 12", 'java.lang.UnsupportedClassVersionError: App has been compiled by a more recent version of the Java Runtime', 'rpc error: code = Unimplemented desc = unknown method ListOrders for service shop.Orders']
    ignores: ['running version 2.1']
  - id: cluster-identity
    pattern: 'InconsistentClusterIdException|Invalid cluster\.id in|cluster ID mismatch|member \w+ has already been bootstrapped|member has been permanently removed|not be safe to bootstrap the cluster|database system identifier differs|system ID mismatch, node \S+ belongs to a different cluster|inconsistent_cluster|different cluster uuid|Stored node id \d+ doesn.t match|Configured (?:broker|node)\.id \d+ doesn.t match stored|thinks it''s clustered with'
    cause: conflict.identity
    permanent: true
    title: its stored data belongs to another cluster, or to a member that was removed
    fix: Rejoin this member with empty data, or restore the identity that its data expects.
    matches: ['kafka.common.InconsistentClusterIdException: The Cluster ID a does not match stored clusterId b', 'FATAL: database system identifier differs between the primary and standby']
    ignores: ['cluster ID is 7f3a']
  - id: runtime-fault
    pattern: '(?P<fault>runtime error: [^\[\n]+(?:\[[^\]]*\](?: with length \d+)?)?|concurrent map (?:writes|read and map write|iteration)|assignment to entry in nil map|interface conversion: .+|all goroutines are asleep|stack overflow|StackOverflowError|NullPointerException|NullReferenceException|Segmentation fault|Cannot read propert\w+ of (?:undefined|null)|called .Option::unwrap\(\). on a .None. value|index out of bounds)|(?P<fault>Bus error|A fatal error has been detected by the Java Runtime|double free or corruption|stack smashing detected|send on closed channel|close of (?:nil|closed) channel)|caught signal \((?P<fault>SIGSEGV|SIGBUS|SIGFPE)\)|(?:mysqld|mariadbd) got (?P<fault>signal 11)|crashed by (?P<fault>signal: 11)'
    cause: panic
    title: 'it panics: {fault}'
    matches: ['panic: runtime error: index out of range [3] with length 2', 'fatal error: concurrent map writes', 'running bootstrap script ... Bus error (core dumped)', '[engine] caught signal (SIGSEGV)', '# Redis 7.2.4 crashed by signal: 11, si_code: 1']
    ignores: ['container runtime is ready', '[engine] caught signal (SIGTERM)']
  - id: gpu-memory
    pattern: 'CUDA (?:error: )?out of memory.*|No available memory for the cache blocks'
    cause: out_of_memory.gpu
    title: its GPU runs out of memory
    explanation: The container's memory limit plays no part in this.
    fix: Use a smaller model or batch, or a GPU with more memory, and see what else shares that GPU.
    matches: ['torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB']
    ignores: ['CUDA memory in use: 2 GiB']
  - id: serves-on-stdin
    pattern: '(?:running|listening|started|serving)\b.{0,30}\b(?:on|via|over|using|with|transport\W+) ?\W?(?:stdio|stdin|standard input)\b'
    cause: exits_cleanly.stdin
    permanent: true
    title: it serves on standard input, which a pod closes at once
    fix: Start it with a network transport, such as HTTP. To keep standard input open instead, set stdin to true on the container.
    matches: ['Notes server running on stdio', 'server started with transport: stdio']
    ignores: ['reading the password from stdin']
  - id: usage-printed
    pattern: '^usage(?: of \S+)?:'
    cause: bad_command.usage
    rank: vague
    title: it prints its usage and ends
    fix: Give it the subcommand or the arguments that its usage asks for. In a pod, command replaces the image's entrypoint, and args its default arguments.
    matches: ['Usage: serve [OPTIONS] PROGRAM', 'Usage of /manager:']
    ignores: ['disk usage: 80%']
  - id: link-loop
    pattern: 'Symbolic link loop|Too many levels of symbolic links|\bELOOP\b'
    cause: corrupt_data.link_loop
    permanent: true
    title: a symbolic link that it follows leads back to itself
    fix: Find the link on that path with ls -l, and remove it. A volume may keep one that an earlier start made.
    matches: ['open /data/conf: too many levels of symbolic links']
    ignores: ['following symbolic links']
  - id: child-crashed
    pattern: '(?:terminated|killed|exited|died|signaled)\b.{0,24}\b(?:SIGSEGV|SIGABRT|signal (?:11|6)\b)'
    cause: panic.child
    rank: vague
    title: a process that it starts crashes
    matches: ['exited: worker (terminated by SIGSEGV (core dumped); not expected)', 'child 12 exited on signal 11']
    ignores: ['child 12 exited on signal 15']
  - id: child-illegal-instruction
    pattern: '(?:terminated|killed|exited|died|signaled)\b.{0,24}\b(?:SIGILL|signal 4\b)'
    cause: wrong_architecture.instruction
    title: a process that it starts dies of an instruction which this node's CPU lacks
    matches: ['worker 2 exited on signal 4']
    ignores: ['worker 2 exited on signal 14']
  - id: database-file-unopened
    pattern: 'unable to open database file|SQLITE_CANTOPEN'
    cause: permission_denied.database_file
    rank: vague
    title: it cannot open its database file
    fix: Make the file's folder exist, and writable for the container's user.
    matches: ['sqlite3.OperationalError: unable to open database file']
    ignores: ['opened database file']
