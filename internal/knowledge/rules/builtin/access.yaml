# Credentials, permissions, throttling and quota.
version: 1
signatures:
  - id: database-login-refused
    pattern: 'password authentication failed for user "?(?P<user>[\w.@-]+)|Access denied for user ''(?P<user>[^'']+)''@\S+ \(using password|Login failed for user ''(?P<user>[^'']*)|unable to authenticate user \[(?P<user>[^\]]+)|invalid username-password pair|WRONGPASS|NOAUTH |ERR invalid password|ACCESS_REFUSED|username or password not allowed|no password supplied|SaslAuthenticationException|ORA-01017|AuthenticationFailed\b|role "(?P<user>[^"]+)" does not exist|but no password was provided|No password has been provided|SASL authentication failed|ERR AUTH <password> called without any password|Command \w+ requires authentication|Mongo\w*Error: (?:bad auth ?: )?Authentication failed|unable to authenticate using mechanism .*Authentication failed|Exception authenticating MongoCredential\{mechanism=(?:SCRAM|PLAIN|null)'
    cause: unauthorized.password
    permanent: true
    title: the server rejects the password of {user|its user}
    explanation: The server is up and answers. A database keeps the password that it was first started with, whatever its Secret says later.
    fix: Make the password that it is given match the one that the server holds for {user|that user}.
    matches: ['FATAL: password authentication failed for user "shop"', "ERROR 1045 (28000): Access denied for user 'root'@'10.0.0.4' (using password: YES)", 'WRONGPASS invalid username-password pair or user is disabled.', 'The server requested SCRAM-based authentication, but no password was provided.', 'MongoServerError: Authentication failed.', 'MongoServerError: bad auth : authentication failed', 'unable to authenticate using mechanism "SCRAM-SHA-256": (AuthenticationFailed) Authentication failed.', 'MongoSecurityException: Exception authenticating MongoCredential{mechanism=SCRAM-SHA-256, userName=''shop'', source=''admin''}']
    ignores: ["Access denied for user 'shop'@'%' to database 'orders'", 'git fetch: Authentication failed', 'Exception authenticating MongoCredential{mechanism=MONGODB-AWS, userName=null}']
  - id: database-access-denied
    pattern: 'Access denied for user \S+ to database|no pg_hba\.conf entry|permission denied for (?:schema|table|database|relation|sequence) \S+|must be owner of \w+|not authorized on \w+ to execute|is not allowed to connect to this|(?:Topic|Group|Cluster)AuthorizationException|NOPERM |permission denied to create (?:extension|database|role)|\w+ command denied to user|\] is unauthorized for user \[|no permissions for \[?(?:indices|cluster):|user has no permissions to (?:run|access)|is not permitted to log in|is not currently accepting connections|Account is locked'
    cause: forbidden.database
    title: the database denies its user this access
    fix: Grant the user what the error names, in the database itself.
    matches: ['FATAL: role "shop" is not permitted to log in', 'ERROR: permission denied for schema public', 'FATAL: no pg_hba.conf entry for host "10.0.0.4", user "shop"', 'ERROR: permission denied to create extension "vector"', 'security_exception: action [indices:admin/create] is unauthorized for user [shop]', 'security_exception: no permissions for [indices:admin/create] and User [name=shop]']
    ignores: ['open /data/db: permission denied', 'unable to authenticate user [shop] for REST request [/]']
  - id: cloud-credentials-missing
    pattern: 'NoCredentialProviders|Unable to locate credentials|Unable to load (?:AWS )?credentials|no EC2 IMDS role found|could not find default credentials|DefaultAzureCredential(?::| failed)|Could not load credentials from any|Identity not found|Your default credentials were not found|Could not load the default credentials|Application Default Credentials are not available|Could not automatically determine credentials|Unable to get IAM security credentials from EC2|unable to sign request without credentials set|no providers in chain provided credentials|EnvironmentCredential: missing environment variable \w+'
    cause: unauthorized.no_credentials
    title: it finds no cloud credentials
    fix: Bind its ServiceAccount to a cloud identity, or mount credentials, and then replace the pod.
    matches: ['NoCredentialProviders: no valid providers in chain. Deprecated.', 'google: could not find default credentials', 'google.auth.exceptions.DefaultCredentialsError: Your default credentials were not found.', 'Error: Could not load the default credentials.', 'java.io.IOException: The Application Default Credentials are not available.', 'DefaultCredentialsError: Could not automatically determine credentials.', 'AmazonServiceException: Unable to get IAM security credentials from EC2 Instance Metadata Service.', 'upload of invoices failed: unable to sign request without credentials set', 'cannot list queues: no providers in chain provided credentials', 'DefaultAzureCredential: failed to acquire a token. Attempted credentials: EnvironmentCredential: missing environment variable AZURE_TENANT_ID']
    ignores: ['loaded credentials from the environment', 'using Application Default Credentials', 'missing environment variable AZURE_STORAGE_ACCOUNT']
  - id: cloud-credentials-rejected
    pattern: '(?P<code>InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken\w*|UnrecognizedClientException|InvalidIdentityToken|AuthFailure|AADSTS\d+|invalid_grant|invalid_client)(?:.*status code: 40[13]\b)?|Server failed to authenticate the request(?:.*(?P<code>AuthenticationFailed))?|Error ?Code[:=] ?(?P<code>AuthenticationFailed)\b'
    cause: unauthorized
    title: its credentials are rejected ({code|see the error})
    matches: ['InvalidClientTokenId: The security token included in the request is invalid', 'AADSTS7000222: The provided client secret keys are expired', 'list invoices: Code="AuthenticationFailed" Message="Server failed to authenticate the request."', {line: 'list invoices: StatusCode=403, ErrorCode=AuthenticationFailed', title: 'its credentials are rejected (AuthenticationFailed)'}, {line: 'InvalidClientTokenId: the token is invalid status code: 403, request id: 7', title: 'its credentials are rejected (InvalidClientTokenId)'}]
    ignores: ['refreshed the client token', 'command failed: { code: 18, codeName: ''AuthenticationFailed'' }', 'AccessDenied: Access Denied status code: 403, request id: 7']
  - id: clock-skewed
    pattern: 'RequestTimeTooSkewed|Signature expired: \w+ is now earlier than'
    cause: unauthorized.clock
    rank: outer
    title: its requests are signed with a time too far from the server's
    explanation: A pod has its node's clock. A request that was signed long before it was sent fails in the same way.
    fix: Correct the node's clock and its time service, or sign the request anew if the clock is right.
    matches: ['SignatureDoesNotMatch: Signature expired: 20260102T030405Z is now earlier than 20260102T034500Z', 'put invoices/7: StatusCode: 403, api error RequestTimeTooSkewed']
    ignores: ['SignatureDoesNotMatch: check your key and signing method']
  - id: unauthorized
    pattern: '\bUnauthorized\b(?:$|[^ ]| \()|\b401 Unauthorized|status(?: ?code)?[:= ]+401\b|code = Unauthenticated|asked for the client to provide credentials|authentication (?:failed|required)|Bad credentials|invalid (?:bearer token|api key|credentials|username or password)|token (?:has |is )?expired|Permission denied \(publickey|unable to authenticate|could not read Username|returned error: 401|Host key verification failed|knownhosts: key (?:mismatch|is unknown)|\b401 \(Unauthorized\)|Reason: Unauthorized|Authorization Violation|missing authentication credentials|must be logged in to the server|Invalid API Token|invalid_token|Authentication error \(10000\)|SSH agent requested but|getting credentials: exec: executable|\b401 Client Error|please check the Erlang cookie'
    cause: unauthorized
    title: its credentials are missing, wrong or expired
    matches: ['error getting ClusterInformation: connection is unauthorized: Unauthorized', 'ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey]', 'curl: (22) The requested URL returned error: 401', '* Authentication failed (rejected by the remote node), please check the Erlang cookie']
    ignores: ['unauthorized requests are rejected by default']
  - id: rbac-denied-subresource
    pattern: 'User \\*"(?P<user>[^"\\]+)\\*" cannot (?P<verb>\w+) resource \\*"(?P<resource>[^"\\/]+)/(?P<subresource>[^"\\]+)\\*"(?: in API group \\*"(?P<group>[^"\\]*)\\*")?(?: in the namespace \\*"(?P<where>[^"\\]+)|)'
    cause: forbidden.rbac
    title: '{user} may not {verb} {resource}/{subresource} in {where|the cluster scope}'
    explanation: A role that allows {resource} does not cover its subresources.
    fix: 'Bind a role with {verb} on {resource}/{subresource} in {where|the cluster scope} to {user}; this then answers yes: kubectl auth can-i {verb} {resource} --subresource {subresource} --as {user} -n {where|default}'
    matches: [{line: 'pods "web-0" is forbidden: User "system:serviceaccount:ops:agent" cannot get resource "pods/log" in API group "" in the namespace "shop"', title: 'system:serviceaccount:ops:agent may not get pods/log in shop'}]
    ignores: ['forbidden: User "system:serviceaccount:ops:scraper" cannot get path "/metrics/cadvisor"']
  - id: rbac-denied
    pattern: 'User \\*"(?P<user>[^"\\]+)\\*" cannot (?P<verb>\w+) (?:(?:resource|path) \\*"(?P<resource>[^"\\]+)\\*"|(?P<resource>[a-z]+s)(?:\.(?P<group>[a-z0-9.]+))?\b)(?: in API group \\*"(?P<group>[^"\\]*)\\*")?(?: in the namespace \\*"(?P<where>[^"\\]+)|)'
    cause: forbidden.rbac
    title: '{user} may not {verb} {resource} in {where|the cluster scope}'
    fix: 'Bind a role with {verb} on {resource} in {where|the cluster scope} to {user}; this then answers yes: kubectl auth can-i {verb} {resource} --as {user} -n {where|default}'
    matches:
      - line: 'leases.coordination.k8s.io "api" is forbidden: User "system:serviceaccount:shop:api" cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "shop"'
        title: system:serviceaccount:shop:api may not get leases in shop
      - 'forbidden: User "system:serviceaccount:ops:scraper" cannot get path "/metrics"'
      - 'User \\\"system:serviceaccount:ops:agent\\\" cannot list resource \\\"pods\\\" in API group \\\"\\\" at the cluster scope'
    ignores: [{line: 'pods "api-0" is forbidden: exceeded quota: compute', why: 'also a 403, but no role would cure it'}]
  - id: rbac-escalation
    pattern: 'attempting to grant RBAC permissions not currently held'
    cause: forbidden.rbac
    title: it may not grant permissions that it does not hold itself
    matches: ['clusterroles "x" is forbidden: user "y" is attempting to grant RBAC permissions not currently held']
    ignores: ['granted RBAC permissions']
  - id: cloud-iam-explicit-deny
    pattern: 'not authorized to perform:? (?P<action>[\w-]+:\w+).* with an explicit deny(?: in (?P<policy>an? [a-z -]+? (?:policy|boundary)))?.*'
    cause: forbidden.iam
    title: '{policy|a policy} denies it {action} outright'
    explanation: An explicit deny outweighs every allow, so granting the action changes nothing.
    fix: Have the Deny statement in {policy|that policy} narrowed, or meet its condition.
    matches: [{line: 'User: arn:aws:iam::111122223333:user/shop is not authorized to perform: ec2:CreateVolume on resource: * with an explicit deny in a service control policy status code: 403', title: 'a service control policy denies it ec2:CreateVolume outright'}]
    ignores: ['User: arn:aws:iam::111122223333:user/shop is not authorized to perform: ec2:CreateVolume because no identity-based policy allows the ec2:CreateVolume action']
  - id: cloud-iam-denied
    pattern: 'not authorized to perform:? (?P<action>[\w-]+:\w+)(?:.*no identity-based policy.*|.*status code: 403\b)?|does not have authorization to perform action ''(?P<action>[^'']+)|Permission ''(?P<action>[\w.]+)'' denied|Required ''(?P<action>[\w.]+)'' permission|does not have (?P<action>\w+\.[\w.]+) access'
    cause: forbidden.iam
    title: cloud IAM denies it {action}
    fix: Allow {action} in the policy of the identity that the error names, or give the caller the identity that was meant for it.
    matches: ['AccessDenied: User: arn:aws:sts::111122223333:assumed-role/node is not authorized to perform: route53:ListHostedZones', "googleapi: Error 403: Required 'compute.disks.create' permission", {line: 'AccessDenied: User: arn:aws:iam::111122223333:user/shop is not authorized to perform: sqs:SendMessage on resource: orders status code: 403, request id: 7', title: 'cloud IAM denies it sqs:SendMessage'}]
    ignores: ['authorized to perform the action', 'Not authorized to perform sts:AssumeRoleWithWebIdentity status code: 403, request id: 7']
  - id: forbidden
    pattern: 'AccessDenied|UnauthorizedOperation|AuthorizationFailed|403 Forbidden|(?:status(?: ?code)?|Error|Code)[:= ]+403\b(?:.*permission denied)?|code = PermissionDenied|insufficient authentication scopes|returned error: 403|\b403 \(Forbidden\)|Forbidden!Configured service account|forbidden \(check registration token|Reason: Forbidden|AuthorizationPermissionMismatch|RBAC: access denied|cannot set (?:blockOwnerDeletion|an ownerRef)|\b403 Client Error|Permission denied on resource'
    cause: forbidden
    title: its request is denied
    matches: ['api error AccessDenied: Access Denied', 'Error making API request. Code: 403. Errors: * permission denied', 'Response status code does not indicate success: 403 (Forbidden).', 'rpc error: code = PermissionDenied desc = Permission denied on resource project shop-prod.']
    ignores: ['served 403 requests', 'open /srv/resource: permission denied']
  - id: rate-limited
    pattern: 'toomanyrequests.*|Too Many Requests|status(?: ?code)?[:= ]+429\b|Rate exceeded|RequestLimitExceeded.*|ThrottlingException|(?:rate ?|request )limit ?(?:has been |was )?(?:exceeded|reached)|reached your (?:unauthenticated )?pull rate limit|error:rateLimited|too many certificates|SlowDown:|returned error: 429|\bThrottling:|RESOURCE_EXHAUSTED.*per minute|rateLimitExceeded|ThrottledException|\b(?-i:RequestThrottled)|ProvisionedThroughputExceededException|Quota exceeded for quota metric .*per minute'
    cause: rate_limited
    title: '{target|the other side} throttles it'
    matches: ['toomanyrequests: You have reached your pull rate limit', 'Throttling: Rate exceeded', 'the PUT request limit has been exceeded for this pool', '403 API rate limit exceeded for 192.0.2.1', 'curl: (22) The requested URL returned error: 429', 'api error ThrottledException: slow down', 'api error RequestThrottled: slow down', 'put order 7: ProvisionedThroughputExceededException', 'Quota exceeded for quota metric ''Reads'' and limit ''Reads per minute''']
    ignores: [{line: 'Waited for 1.04s due to client-side throttling, not priority and fairness', why: the client slows itself and goes on}, 'Quota ''CPUS'' exceeded. Limit: 24.0']
  - id: too-many-connections
    pattern: 'too many (?:clients already|connections)|remaining connection slots are reserved|max number of clients reached|has exceeded the ''max_user_connections''|no more connections allowed \(max_client_conn|more than ''max_user_connections'''
    cause: rate_limited.connections
    title: the server has no connection left for it
    fix: Lower the clients' pool sizes or raise the server's connection limit.
    matches: ['FATAL: sorry, too many clients already', 'FATAL: no more connections allowed (max_client_conn)']
    ignores: ['opened 20 connections']
  - id: circuit-breaker-open
    pattern: 'reset reason: overflow'
    cause: rate_limited.circuit_breaker
    title: Envoy's circuit breaker turns its requests away
    explanation: The proxy has reached its limit of connections or pending requests for that upstream, and does not pass the request on.
    fix: Raise the cluster's circuit_breakers (in Istio, the DestinationRule's connectionPool), or find out why the upstream is slow.
    matches: ['upstream connect error or disconnect/reset before headers. reset reason: overflow']
    ignores: ['upstream connect error or disconnect/reset before headers. reset reason: connection timeout']
  - id: quota-used-up
    pattern: 'exceeded quota: (?P<quota>[\w.-]+)(?:, requested: (?P<requested>\S+), used: (?P<used>\S+), limited: (?P<limit>\S+))?'
    cause: quota_exceeded
    title: ResourceQuota {quota} is used up ({limit|its limit})
    explanation: Each pod asks for {requested|more}, and {used|the rest} is in use.
    fix: 'Raise that line of the quota, or lower the requests: kubectl -n {namespace} describe resourcequota {quota}'
    matches: ['pods "web-1" is forbidden: exceeded quota: compute, requested: requests.cpu=2, used: requests.cpu=7, limited: requests.cpu=8']
    ignores: ['pods "web-1" is forbidden: failed quota: compute: must specify limits.cpu']
  - id: quota-needs-requests
    pattern: 'failed quota: (?P<quota>[\w.-]+): must specify (?P<missing>.+)'
    cause: quota_exceeded.unspecified
    permanent: true
    title: ResourceQuota {quota} refuses pods that state no requests or limits
    explanation: A quota on a resource makes every container state it; this one must specify {missing}. How much of the quota is used plays no part.
    fix: 'Set resources on the containers, or add a LimitRange with defaults: kubectl -n {namespace} describe resourcequota {quota}'
    matches: ['pods "web-1" is forbidden: failed quota: compute: must specify limits.cpu for: web']
    ignores: ['status unknown for quota: compute']
  - id: limit-range
    pattern: '(?P<rule>(?:maximum|minimum) [\w-]+ usage per \w+ is [^,\]]+(?:, but \w+ is [\w.]+)?|\w+ max limit to request ratio per \w+ is [^\]]+)'
    cause: quota_exceeded.limit_range
    permanent: true
    wrong_if: 'If the range allows it now, it was changed since, and the controller will retry within 17 minutes: kubectl -n {namespace} describe limitrange'
    title: 'a LimitRange refuses it: {rule}'
    fix: 'Bring the resources within the range, or widen it: kubectl -n {namespace} describe limitrange'
    matches: ['pods "web-1" is forbidden: maximum memory usage per Container is 1Gi, but limit is 2Gi']
    ignores: ['maximum memory usage was 1Gi']
  - id: cloud-quota
    pattern: '(?P<code>\b(?:Vcpu|Instance|Address|Volume|Vpc|\w+Group)?LimitExceeded\w*|\w*QuotaExceeded\w*|QUOTA_EXCEEDED|MaxSpotInstanceCountExceeded|TooManyLoadBalancers|PublicIPCountLimitReached)|Quota ''(?P<code>\w+)'' exceeded|exceeding approved .{0,60}quota|service limits were exceeded|insufficient (?:regional |project )?quota|\bquota exceeded for |(?:more than|exceeds) (?:the )?(?:remaining|available) quota|\blimit \(?\d+\)? (?:has been|was) reached|resource_limit_exceeded'
    cause: quota_exceeded.cloud
    title: a cloud quota is used up ({code|see the error})
    fix: Ask the provider to raise that quota, or delete what is no longer used.
    matches: ['cannot add a target (resource_limit_exceeded)', 'Quota exceeded for instances: requested 1, but already used 10 of 10', 'VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit', "Quota 'SSD_TOTAL_GB' exceeded. Limit: 500.0", 'creating a fleet: MaxSpotInstanceCountExceeded']
    ignores: ['BackoffLimitExceeded: Job has reached the specified backoff limit', 'spot instance count is 4']
  - id: cloud-capacity
    pattern: 'Insufficient(?:Instance)?Capacity|ZONE_RESOURCE_POOL_EXHAUSTED|(?:Zonal)?AllocationFailed|SkuNotAvailable|No valid host was found|insufficient capacity|UnfulfillableCapacity|Overconstrained(?:Zonal)?AllocationRequest|does not have enough resources available to fulfill'
    cause: insufficient_resources.cloud
    title: the cloud has no capacity of that type in that zone
    fix: Allow more instance types or zones.
    matches: ['InsufficientInstanceCapacity: We currently do not have sufficient m5.large capacity', 'creating a fleet: UnfulfillableCapacity', 'scaling pool blue: Code="OverconstrainedZonalAllocationRequest"', 'The zone ''projects/shop/zones/europe-west1-b'' does not have enough resources available to fulfill the request.']
    ignores: ['capacity is 4', 'the zone has enough resources available']
