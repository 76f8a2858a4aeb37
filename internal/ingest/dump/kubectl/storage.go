package kubectl

import (
	"strings"
)

const defaultClassAnnotation = "storageclass.kubernetes.io/is-default-class"

var accessModeNames = map[string]string{
	"RWO": "ReadWriteOnce", "ROX": "ReadOnlyMany", "RWX": "ReadWriteMany", "RWOP": "ReadWriteOncePod",
}

func accessModes(text string) any {
	modes := words([]string{text})
	for i, mode := range modes {
		if name, short := accessModeNames[mode]; short {
			modes[i] = name
		}
	}
	return anyList(modes)
}

func claimRef(text string) any {
	if namespace, name, found := strings.Cut(text, "/"); found {
		return tree{"namespace": namespace, "name": name}
	}
	return nil
}

// claimRow gives the size and modes as status: kubectl shows what a claim got, and never what it asked for.
func claimRow(obj tree, r row) {
	setPhase(obj, r["STATUS"])
	set(obj, "spec.volumeName", r["VOLUME"])
	set(obj, "spec.storageClassName", r["STORAGECLASS"])
	set(obj, "spec.volumeMode", r["VOLUMEMODE"])
	if r["VOLUME"] != "" {
		set(obj, "status.capacity.storage", r["CAPACITY"])
		set(obj, "status.accessModes", accessModes(r["ACCESS MODES"]))
	}
}

func readClaim(d *description, f field) bool {
	switch f.key {
	case "Capacity":
		set(d.object, "status.capacity.storage", f.value)
	case "Access Modes":
		set(d.object, "status.accessModes", accessModes(f.value))
	case "DataSource", "Used By", "Mounted By":
		d.aside = f.key == "DataSource"
	default:
		return d.aside // the Name of a data source is not the claim's
	}
	return true
}

func volumeRow(obj tree, r row) {
	setPhase(obj, r["STATUS"])
	set(obj, "status.reason", r["REASON"])
	set(obj, "spec.capacity.storage", r["CAPACITY"])
	set(obj, "spec.accessModes", accessModes(r["ACCESS MODES"]))
	set(obj, "spec.persistentVolumeReclaimPolicy", r["RECLAIM POLICY"])
	set(obj, "spec.claimRef", claimRef(r["CLAIM"]))
	set(obj, "spec.storageClassName", r["STORAGECLASS"])
	set(obj, "spec.volumeMode", r["VOLUMEMODE"])
}

// sourceFields map the type of a persistent volume and one of its keys to a field.
var sourceFields = map[string]string{
	"HostPath/Path": "hostPath.path", "LocalVolume/Path": "local.path", "NFS/Server": "nfs.server",
	"NFS/Path": "nfs.path", "CSI/Driver": "csi.driver", "CSI/VolumeHandle": "csi.volumeHandle",
}

func readPersistentVolume(d *description, f field) bool {
	switch obj := d.object; f.key {
	case "Capacity":
		set(obj, "spec.capacity.storage", f.value)
	case "Access Modes":
		set(obj, "spec.accessModes", accessModes(f.value))
	case "Claim":
		set(obj, "spec.claimRef", claimRef(f.value))
	case "Node Affinity":
		set(obj, "spec.nodeAffinity.required.nodeSelectorTerms", nodeTerms(f.body))
	case "Source":
		d.aside = true
	default:
		return d.aside
	}
	return true
}

func readVolumeSource(obj tree, entries []entry) {
	sourceType := ""
	for _, e := range entries {
		if e.key == "Type" {
			sourceType, _, _ = strings.Cut(e.value, " ")
		} else if path := sourceFields[sourceType+"/"+e.key]; path != "" {
			set(obj, "spec."+path, e.value)
		}
	}
}

func storageClassRow(obj tree, r row) {
	set(obj, "provisioner", r["PROVISIONER"])
	set(obj, "reclaimPolicy", r["RECLAIMPOLICY"])
	set(obj, "volumeBindingMode", r["VOLUMEBINDINGMODE"])
	if r["ALLOWVOLUMEEXPANSION"] == "true" {
		obj["allowVolumeExpansion"] = true
	}
	if strings.HasSuffix(r["NAME"], " (default)") {
		put(obj, "metadata.annotations", defaultClassAnnotation, "true")
	}
}

func readStorageClass(d *description, f field) bool {
	switch obj := d.object; f.key {
	case "IsDefaultClass":
		if f.value == "Yes" {
			put(obj, "metadata.annotations", defaultClassAnnotation, "true")
		}
	case "Annotations":
		// They are printed on one line, where a value with a comma cannot be told from the next.
	case "Parameters":
		set(obj, "parameters", parseLabels(strings.Split(f.value, ",")))
	case "AllowVolumeExpansion":
		if orNothing(f.value) != "" {
			obj["allowVolumeExpansion"] = f.value == "True"
		}
	default:
		return false
	}
	return true
}

// readStatefulSet takes what follows Volume Claims for the claims' templates.
func readStatefulSet(d *description, f field) bool {
	switch claim := last(d.object, "spec.volumeClaimTemplates"); {
	case f.key == "Volume Claims":
		d.aside = true
	case !d.aside:
		return false
	case f.key == "Name":
		add(d.object, "spec.volumeClaimTemplates", tree{"metadata": tree{"name": f.value}})
	case f.key == "StorageClass":
		set(claim, "spec.storageClassName", f.value)
	case f.key == "Capacity" && f.value != "<default>":
		set(claim, "spec.resources.requests.storage", f.value)
	case f.key == "Access Modes":
		set(claim, "spec.accessModes", accessModes(f.value))
	}
	return true
}
