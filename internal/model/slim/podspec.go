package slim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	maxSetting  = 256
	maxSettings = 128
	// tokenVolume is added to every pod under a random name, which would keep siblings from sharing a spec.
	tokenVolume = "kube-api-access-"
)

func (p *Slimmer) podSpec(in *corev1.PodSpec) *observation.PodSpec {
	spec := &observation.PodSpec{
		RestartPolicy: string(in.RestartPolicy), ServiceAccount: in.ServiceAccountName, Scheduler: in.SchedulerName,
		DNSPolicy: string(in.DNSPolicy), HostNetwork: in.HostNetwork, NodeSelector: in.NodeSelector,
		Overhead: p.quantities(in.Overhead), DeviceClaims: deviceClaims(in),
		Deadline:      valueOf(in.ActiveDeadlineSeconds),
		PriorityClass: in.PriorityClassName, RuntimeClass: valueOf(in.RuntimeClassName),
		Group:    valueOf(valueOf(in.SchedulingGroup).PodGroupName),
		OwnNames: len(in.HostAliases)+len(valueOf(in.DNSConfig).Searches)+len(valueOf(in.DNSConfig).Nameservers) > 0,
	}
	if in.Resources != nil {
		spec.Requests, spec.Limits = p.quantities(in.Resources.Requests), p.quantities(in.Resources.Limits)
	}
	spec.Containers = slices.Grow(spec.Containers, len(in.InitContainers)+len(in.Containers))
	for i := range in.InitContainers {
		c := p.container(&in.InitContainers[i], i, in.SecurityContext)
		c.Init, c.Sidecar = true, c.RestartPolicy == string(corev1.ContainerRestartPolicyAlways)
		spec.Containers = append(spec.Containers, c)
	}
	for i := range in.Containers {
		c := p.container(&in.Containers[i], len(spec.Containers), in.SecurityContext)
		spec.Containers = append(spec.Containers, c)
	}
	for i := range in.Volumes {
		if !strings.HasPrefix(in.Volumes[i].Name, tokenVolume) {
			spec.Volumes = append(spec.Volumes, volume(&in.Volumes[i]))
		}
	}
	for _, secret := range in.ImagePullSecrets {
		spec.PullSecrets = append(spec.PullSecrets, secret.Name)
	}
	for _, gate := range in.SchedulingGates {
		spec.Gates = append(spec.Gates, gate.Name)
	}
	for _, gate := range in.ReadinessGates {
		spec.ReadinessGates = append(spec.ReadinessGates, string(gate.ConditionType))
	}
	addPlacement(spec, in)
	spec.Hash = xxhash.Sum64(encode(spec))
	return p.shareSpec(spec, in)
}

func (p *Slimmer) container(
	in *corev1.Container, index int, podSecurity *corev1.PodSecurityContext,
) observation.Container {
	c := observation.Container{
		Name: in.Name, Image: in.Image, Env: p.environment(in, index),
		Requests: p.quantities(in.Resources.Requests), Limits: p.quantities(in.Resources.Limits),
		Security: security(in.SecurityContext, podSecurity),
		Liveness: p.probe(in.LivenessProbe), Readiness: p.probe(in.ReadinessProbe), Startup: p.probe(in.StartupProbe),
		PostStart:     p.hook(valueOf(in.Lifecycle).PostStart),
		RestartPolicy: string(valueOf(in.RestartPolicy)), RestartRules: restartRules(in),
	}
	for _, word := range p.redactor.Command(slices.Concat(in.Command, in.Args)) {
		if len(c.Command) < maxSettings {
			c.Command = append(c.Command, cut(word, maxSetting))
		}
	}
	for _, port := range in.Ports {
		c.Ports = append(c.Ports, observation.Port{
			Name: port.Name, Number: port.ContainerPort, Host: port.HostPort, Protocol: word(port.Protocol),
		})
	}
	for _, mount := range in.VolumeMounts {
		if !strings.HasPrefix(mount.Name, tokenVolume) {
			c.Mounts = append(c.Mounts, observation.Mount{
				Volume: mount.Name, Path: mount.MountPath, SubPath: mount.SubPath, ReadOnly: mount.ReadOnly,
			})
		}
	}
	return c
}

func set(flag *bool) bool { return valueOf(flag) }

func valueOf[T any](optional *T) (value T) {
	if optional != nil {
		return *optional
	}
	return value
}

func deviceClaims(in *corev1.PodSpec) (claims []observation.DeviceClaim) {
	for _, claim := range in.ResourceClaims {
		if claim.ResourceClaimName != nil {
			claims = append(claims, observation.DeviceClaim{Kind: "ResourceClaim", Name: *claim.ResourceClaimName})
		} else if claim.ResourceClaimTemplateName != nil {
			claims = append(claims,
				observation.DeviceClaim{Kind: "ResourceClaimTemplate", Name: *claim.ResourceClaimTemplateName})
		}
	}
	return claims
}

func restartRules(in *corev1.Container) (rules []observation.RestartRule) {
	for _, rule := range in.RestartPolicyRules {
		codes := valueOf(rule.ExitCodes)
		rules = append(rules, observation.RestartRule{
			Codes: codes.Values, NotIn: codes.Operator == corev1.ContainerRestartRuleOnExitCodesOpNotIn,
			All: rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers,
		})
	}
	return rules
}

func (p *Slimmer) quantities(list corev1.ResourceList) map[string]string {
	if len(list) == 0 {
		return nil
	}
	texts := make(map[string]string, len(list))
	for name, quantity := range list {
		texts[string(name)] = quantity.String()
	}
	return p.share(texts)
}

func security(own *corev1.SecurityContext, pod *corev1.PodSecurityContext) []string {
	own, pod = cmp.Or(own, &corev1.SecurityContext{}), cmp.Or(pod, &corev1.PodSecurityContext{})
	var rules []string
	if user := cmp.Or(own.RunAsUser, pod.RunAsUser); user != nil {
		rules = append(rules, fmt.Sprint("runAsUser: ", *user))
	}
	if set(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot)) {
		rules = append(rules, "runAsNonRoot: true")
	}
	if pod.FSGroup != nil {
		rules = append(rules, fmt.Sprint("fsGroup: ", *pod.FSGroup))
	}
	if set(own.ReadOnlyRootFilesystem) {
		rules = append(rules, "readOnlyRootFilesystem: true")
	}
	if caps := own.Capabilities; caps != nil && len(caps.Drop) > 0 {
		rules = append(rules, fmt.Sprint("capabilities.drop: ", caps.Drop))
		if len(caps.Add) > 0 {
			rules = append(rules, fmt.Sprint("capabilities.add: ", caps.Add))
		}
	}
	return rules
}

func (p *Slimmer) probe(in *corev1.Probe) *observation.Probe {
	if in == nil {
		return nil
	}
	probe := &observation.Probe{
		Delay: in.InitialDelaySeconds, Period: cmp.Or(in.PeriodSeconds, 10),
		Timeout: cmp.Or(in.TimeoutSeconds, 1), Failures: cmp.Or(in.FailureThreshold, 3),
	}
	switch {
	case in.HTTPGet != nil:
		probe.Protocol = strings.ToLower(string(cmp.Or(in.HTTPGet.Scheme, corev1.URISchemeHTTP)))
		probe.Port, probe.Path = in.HTTPGet.Port.String(), p.redactor.Text(in.HTTPGet.Path)
	case in.TCPSocket != nil:
		probe.Protocol, probe.Port = "tcp", in.TCPSocket.Port.String()
	case in.GRPC != nil:
		probe.Protocol, probe.Port, probe.Path = "grpc", fmt.Sprint(in.GRPC.Port), valueOf(in.GRPC.Service)
	case in.Exec != nil:
		probe.Protocol, probe.Path = "exec", p.command(in.Exec)
	}
	return probe
}

func (p *Slimmer) command(in *corev1.ExecAction) string {
	return cut(strings.Join(p.redactor.Command(in.Command), " "), maxSetting)
}

func (p *Slimmer) hook(in *corev1.LifecycleHandler) string {
	switch {
	case in == nil:
	case in.Exec != nil && len(in.Exec.Command) > 0:
		// Only the program: hooks often set up users, with passwords that nothing marks as such.
		program, _, _ := strings.Cut(in.Exec.Command[0], " ")
		return cut(p.redactor.Text(program), maxSetting)
	case in.HTTPGet != nil:
		return cut("GET :"+in.HTTPGet.Port.String()+p.redactor.Text(in.HTTPGet.Path), maxSetting)
	case in.Sleep != nil:
		return fmt.Sprint("sleep ", in.Sleep.Seconds)
	}
	return ""
}
