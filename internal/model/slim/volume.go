package slim

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/rootspan/rootspan/internal/model/observation"
)

func volume(in *corev1.Volume) observation.Volume {
	v := observation.Volume{Name: in.Name}
	switch {
	case in.PersistentVolumeClaim != nil:
		v.Kind, v.Source = "PersistentVolumeClaim", in.PersistentVolumeClaim.ClaimName
	case in.Ephemeral != nil:
		v.Kind = "Ephemeral"
	case in.ConfigMap != nil:
		v.Kind, v.Source = "ConfigMap", in.ConfigMap.Name
		v.Optional, v.Files = set(in.ConfigMap.Optional), files(in.ConfigMap.Items)
	case in.Secret != nil:
		v.Kind, v.Source = "Secret", in.Secret.SecretName
		v.Optional, v.Files = set(in.Secret.Optional), files(in.Secret.Items)
	case in.Projected != nil:
		v.Kind = "Projected"
	case in.HostPath != nil:
		v.Kind, v.Source = "HostPath", in.HostPath.Path
	case in.CSI != nil:
		v.Kind, v.Source = "CSI", in.CSI.Driver
	case in.Image != nil:
		v.Kind, v.Source = "Image", in.Image.Reference
	case in.EmptyDir != nil:
		v.Kind = "EmptyDir"
		if in.EmptyDir.SizeLimit != nil {
			v.Source = in.EmptyDir.SizeLimit.String()
		}
	}
	return v
}

func files(items []corev1.KeyToPath) (paths []string) {
	for _, item := range items[:min(len(items), maxSettings)] {
		paths = append(paths, item.Path)
	}
	return paths
}
