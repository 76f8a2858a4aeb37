// Package kinds knows the names by which people call kinds of object, and reads the command lines that hold them.
package kinds

import (
	"strings"

	"github.com/rootspan/rootspan/internal/model/regex"
)

// Kind is a kind of object, as far as it is known.
type Kind struct {
	APIVersion, Name string
	ClusterScoped    bool
}

// knownKinds has a line per API version. A kind is followed by its short
// names, and a star marks it as cluster-scoped.
const knownKinds = `
v1 Pod:po Service:svc ConfigMap:cm Secret ServiceAccount:sa Endpoints:ep Event:ev PersistentVolumeClaim:pvc
v1 ReplicationController:rc ResourceQuota:quota LimitRange:limits *Node:no *Namespace:ns *PersistentVolume:pv
apps/v1 Deployment:deploy ReplicaSet:rs StatefulSet:sts DaemonSet:ds ControllerRevision
batch/v1 Job CronJob:cj
autoscaling/v2 HorizontalPodAutoscaler:hpa
policy/v1 PodDisruptionBudget:pdb
networking.k8s.io/v1 Ingress:ing NetworkPolicy:netpol *IngressClass
discovery.k8s.io/v1 EndpointSlice
coordination.k8s.io/v1 Lease
storage.k8s.io/v1 *StorageClass:sc *VolumeAttachment *CSIDriver *CSINode
scheduling.k8s.io/v1 *PriorityClass:pc
rbac.authorization.k8s.io/v1 Role RoleBinding *ClusterRole *ClusterRoleBinding
apiregistration.k8s.io/v1 *APIService
apiextensions.k8s.io/v1 *CustomResourceDefinition:crd:crds
admissionregistration.k8s.io/v1 *MutatingWebhookConfiguration *ValidatingWebhookConfiguration
certificates.k8s.io/v1 *CertificateSigningRequest:csr
config.openshift.io/v1 *ClusterOperator:co *ClusterVersion
machineconfiguration.openshift.io/v1 *MachineConfigPool:mcp
apps.openshift.io/v1 DeploymentConfig:dc
operators.coreos.com/v1alpha1 ClusterServiceVersion:csv InstallPlan CatalogSource
cert-manager.io/v1 Certificate:cert:certs CertificateRequest Issuer *ClusterIssuer
helm.toolkit.fluxcd.io/v2 HelmRelease:hr
kustomize.toolkit.fluxcd.io/v1 Kustomization:ks
source.toolkit.fluxcd.io/v1 GitRepository:gitrepo HelmRepository:helmrepo HelmChart OCIRepository:ocirepo
argoproj.io/v1alpha1 Application:app:apps ApplicationSet:appset Rollout:ro Workflow:wf
external-secrets.io/v1 ExternalSecret SecretStore *ClusterSecretStore
gateway.networking.k8s.io/v1 HTTPRoute *GatewayClass
keda.sh/v1alpha1 ScaledObject
snapshot.storage.k8s.io/v1 VolumeSnapshot
operator.tigera.io/v1 *TigeraStatus
- Machine MachineSet MachineDeployment`

var kindsByName = func() map[string]Kind {
	kinds := map[string]Kind{}
	for line := range strings.Lines(strings.TrimSpace(knownKinds)) {
		words := strings.Fields(line)
		for _, word := range words[1:] {
			word, clusterScoped := strings.CutPrefix(word, "*")
			names := strings.Split(word, ":")
			kind := Kind{APIVersion: strings.TrimPrefix(words[0], "-"), Name: names[0], ClusterScoped: clusterScoped}
			for _, name := range names {
				kinds[strings.ToLower(name)] = kind
			}
		}
	}
	return kinds
}()

// KnownKind looks up a kind by any name that kubectl takes for it.
func KnownKind(resource string) (Kind, bool) {
	name, group, _ := strings.Cut(strings.ToLower(resource), ".")
	for _, candidate := range []string{name, strings.TrimSuffix(name, "s"), singular(name)} {
		kind, known := kindsByName[candidate]
		if !known {
			continue
		}
		own, _, _ := strings.Cut(kind.APIVersion, "/")
		inOtherGroup := strings.Contains(group, ".") && !strings.HasSuffix(group, own)
		if inOtherGroup || own == "" && group != "" {
			return Kind{APIVersion: group + "/v1", Name: kind.Name, ClusterScoped: kind.ClusterScoped}, true
		}
		return kind, true
	}
	return Kind{}, false
}

// KindOf is like KnownKind, but guesses a kind for an unknown name. The version of
// such a kind, and any capital but its first, may be wrong.
func KindOf(resource string) Kind {
	if kind, known := KnownKind(resource); known || resource == "" {
		return kind
	}
	name, group, _ := strings.Cut(resource, ".")
	if name == strings.ToLower(name) {
		name = singular(name)
	}
	if name == "" {
		return Kind{}
	}
	kind := Kind{Name: strings.ToUpper(name[:1]) + name[1:]}
	if group != "" {
		kind.APIVersion = group + "/v1"
	}
	return kind
}

func singular(plural string) string {
	switch {
	case strings.HasSuffix(plural, "ies"):
		return strings.TrimSuffix(plural, "ies") + "y"
	case strings.HasSuffix(plural, "sses"), strings.HasSuffix(plural, "tuses"),
		strings.HasSuffix(plural, "ches"), strings.HasSuffix(plural, "xes"):
		return strings.TrimSuffix(plural, "es")
	case strings.HasSuffix(plural, "ss"), strings.HasSuffix(plural, "us"):
		return plural
	}
	return strings.TrimSuffix(plural, "s")
}

var deploymentPod = regex.New(`^(.+-([bcdfghjklmnpqrstvwxz2456789]{8,10}|[0-9a-f]{9,10}))-[a-z0-9]{5}$`)

// ReplicaSetOf returns the ReplicaSet and its template's hash, for a pod that is named as those of a Deployment are.
func ReplicaSetOf(pod string) (name, hash string) {
	if found := deploymentPod.FindStringSubmatch(pod); found != nil {
		return found[1], found[2]
	}
	return "", ""
}
