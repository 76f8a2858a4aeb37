package slim

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func (p *Slimmer) environment(in *corev1.Container, index int) observation.Env {
	if known := p.knownEnvironment(in, index); !known.Empty() {
		return known
	}
	const usualCount = 32
	env := make([]observation.EnvVar, 0, usualCount)
	for _, v := range in.Env[:min(len(in.Env), maxSettings)] {
		value := cut(p.redactor.Variable(v.Name, v.Value), maxSetting)
		env = append(env, observation.EnvVar{
			Name: v.Name, Value: value, Host: hiddenHost(v.Value, value), From: keySource(valueOf(v.ValueFrom)),
		})
	}
	for _, from := range in.EnvFrom {
		if from.SecretRef != nil || from.ConfigMapRef != nil {
			env = append(env, observation.EnvVar{From: wholeSource(from)})
		}
	}
	return observation.EnvOf(env...)
}

func keySource(from corev1.EnvVarSource) observation.EnvSource {
	if ref := from.SecretKeyRef; ref != nil {
		return observation.EnvSource{Kind: "Secret", Name: ref.Name, Key: ref.Key, Optional: set(ref.Optional)}
	}
	if ref := from.ConfigMapKeyRef; ref != nil {
		return observation.EnvSource{Kind: "ConfigMap", Name: ref.Name, Key: ref.Key, Optional: set(ref.Optional)}
	}
	return observation.EnvSource{}
}

func wholeSource(from corev1.EnvFromSource) observation.EnvSource {
	if ref := from.SecretRef; ref != nil {
		return observation.EnvSource{Kind: "Secret", Name: ref.Name, Optional: set(ref.Optional)}
	}
	ref := from.ConfigMapRef
	return observation.EnvSource{Kind: "ConfigMap", Name: ref.Name, Optional: set(ref.Optional)}
}

// environmentKey hashes everything that decides a container's slim variables, and its position in the pod.
func environmentKey(in *corev1.Container, index int) uint64 {
	var h hasher
	h.number(uint64(index))
	for i := range in.Env {
		h.texts(in.Env[i].Name, in.Env[i].Value)
		if from := in.Env[i].ValueFrom; from != nil {
			h.number(hashOf(from))
		}
	}
	if len(in.EnvFrom) > 0 {
		h.number(hashOf(in.EnvFrom))
	}
	h.number(uint64(len(in.Env)))
	return uint64(h)
}

// knownEnvironment returns the variables of the last revision, or of a pod with the same sidecar, or none.
// Variables are most of a spec, and take most of the time that is spent screening it.
func (p *Slimmer) knownEnvironment(in *corev1.Container, index int) observation.Env {
	key := environmentKey(in, index)
	p.mu.Lock()
	defer p.mu.Unlock()
	if spec := p.containers.Get(key); spec != nil {
		return spec.Containers[index].Env
	}
	return observation.Env{}
}
