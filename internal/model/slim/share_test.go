package slim

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestRevisionsShareOnlyVariablesThatAreEqual(t *testing.T) {
	p := New(nil)
	revision := func(image, key string) *corev1.PodSpec {
		from := &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "db"}, Key: key}}
		return &corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: image, Env: []corev1.EnvVar{{Name: "DSN", ValueFrom: from}}}}}
	}
	first, second, third := p.podSpec(revision("web:1", "dsn")), p.podSpec(revision("web:2", "dsn")), p.podSpec(revision("web:2", "url"))
	assert.Same(t, unsafe.StringData(first.Containers[0].Env.List()[0].Name), unsafe.StringData(second.Containers[0].Env.List()[0].Name))
	assert.Equal(t, "url", third.Containers[0].Env.List()[0].From.Key)
	assert.Equal(t, "dsn", first.Containers[0].Env.List()[0].From.Key)
}
