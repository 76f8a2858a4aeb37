package observation

import (
	"cmp"
	"strings"
)

const defaultRegistry = "docker.io"

// FullImage returns the canonical name of an image, with the defaults that a runtime assumes filled in.
// The digest stays only where there is no tag, since some clusters add one to every tag.
func FullImage(image string) (registry, full string) {
	registry = Container{Image: image}.Registry()
	name, digest, pinned := strings.Cut(strings.TrimPrefix(image, registry+"/"), "@")
	repository, tag, _ := strings.Cut(name, ":")
	switch registry = strings.TrimSuffix(strings.ToLower(registry), ":443"); registry {
	case defaultRegistry, "index." + defaultRegistry, "registry-1." + defaultRegistry:
		if registry = defaultRegistry; !strings.Contains(repository, "/") {
			repository = "library/" + repository
		}
	}
	if tag == "" && pinned {
		return registry, registry + "/" + repository + "@" + digest
	}
	return registry, registry + "/" + repository + ":" + cmp.Or(tag, "latest")
}
