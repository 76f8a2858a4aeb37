package diagnosis

import "strings"

// Cause is why it fails. A finer cause is written "cause.detail".
type Cause string

// Base is the cause without its detail.
func (c Cause) Base() Cause {
	base, _, _ := strings.Cut(string(c), ".")
	return Cause(base)
}

// The causes. Package causes explains each.
const (
	DNSTimeout            Cause = "dns_timeout"
	DNSNotFound           Cause = "dns_not_found"
	ConnectTimeout        Cause = "connect_timeout"
	ConnectionRefused     Cause = "connection_refused"
	NetworkUnreachable    Cause = "network_unreachable"
	TLSError              Cause = "tls_error"
	ResponseTimeout       Cause = "response_timeout"
	WrongEndpoint         Cause = "wrong_endpoint"
	Unauthorized          Cause = "unauthorized"
	Forbidden             Cause = "forbidden"
	RateLimited           Cause = "rate_limited"
	QuotaExceeded         Cause = "quota_exceeded"
	WebhookUnavailable    Cause = "webhook_unavailable"
	AdmissionDenied       Cause = "admission_denied"
	APIMissing            Cause = "api_missing"
	APIUnavailable        Cause = "api_unavailable"
	ImmutableField        Cause = "immutable_field"
	InvalidSpec           Cause = "invalid_spec"
	Conflict              Cause = "conflict"
	LegacyTokenWait       Cause = "legacy_token_wait"
	LeaderElectionLost    Cause = "leader_election_lost"
	OutOfMemory           Cause = "out_of_memory"
	LivenessProbe         Cause = "liveness_probe"
	ReadinessProbe        Cause = "readiness_probe"
	BadCommand            Cause = "bad_command"
	WrongArchitecture     Cause = "wrong_architecture"
	PermissionDenied      Cause = "permission_denied"
	BadConfig             Cause = "bad_config"
	PortInUse             Cause = "port_in_use"
	Panic                 Cause = "panic"
	ExitsCleanly          Cause = "exits_cleanly"
	DiskFull              Cause = "disk_full"
	OSLimit               Cause = "os_limit"
	CorruptData           Cause = "corrupt_data"
	VersionMismatch       Cause = "version_mismatch"
	ImageNotFound         Cause = "image_not_found"
	ImageAuth             Cause = "image_auth"
	MissingReference      Cause = "missing_reference"
	InsufficientResources Cause = "insufficient_resources"
	PlacementConstraints  Cause = "placement_constraints"
	VolumeUnbound         Cause = "volume_unbound"
	VolumeAttach          Cause = "volume_attach"
	PodNetwork            Cause = "pod_network"
	Finalizer             Cause = "finalizer"
	NodeNotReady          Cause = "node_not_ready"
	Evicted               Cause = "evicted"
	DisruptionBudget      Cause = "disruption_budget"
	DeadlineExceeded      Cause = "deadline_exceeded"
	NoEndpoints           Cause = "no_endpoints"
	NoController          Cause = "no_controller"
	NoProgress            Cause = "no_progress"
	FieldFight            Cause = "field_fight"
	RecreateLoop          Cause = "recreate_loop"
	ExternalUpdateLoop    Cause = "external_update_loop"
	HotLoop               Cause = "hot_loop"
	ScaleFlapping         Cause = "scale_flapping"
	Unknown               Cause = "unknown"
)
