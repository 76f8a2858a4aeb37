package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rootspan/rootspan/internal/cli/objectname"
	"github.com/rootspan/rootspan/internal/cli/wait"
	"github.com/rootspan/rootspan/internal/knowledge/health"
	"github.com/rootspan/rootspan/internal/model/observation"
	"github.com/rootspan/rootspan/internal/model/phrase"
)

// accessCheckTimeout can be short, since the watch tells of whatever such a check misses.
const accessCheckTimeout = 2 * time.Second

// aim works out which objects are meant, and what must be watched to see them.
func (o *waitOptions) aim(cmd *cobra.Command, args []string, log *waitLog) error {
	names := make([]objectname.Name, len(args))
	refs, err := wait.ReadManifests(o.files, cmd.InOrStdin())
	for i := 0; i < len(args) && err == nil; i++ {
		names[i], err = objectname.Parse(args[i])
	}
	if err != nil {
		return err
	}
	d, err := o.live.directory(accessCheckTimeout)
	if err != nil {
		return err
	}
	if err := d.discover(cmd.Context(), o.live.options.Patience); err != nil {
		return err
	}
	if len(refs)+len(names) == 0 {
		return o.aimAtNamespaces(cmd.Context(), d)
	}
	namespace, err := o.live.takeNamespace()
	if err != nil {
		return err
	}
	a := &aimer{waitOptions: o, directory: d, namespace: cmp.Or(namespace, d.Namespace), denied: map[[3]string]bool{}}
	for _, name := range names {
		kind, err := d.kindNamed(name)
		if err == nil {
			ref := observation.Ref{
				APIVersion: apiVersionOf(kind), Kind: kind.Kind, Namespace: name.Namespace, Name: name.Name,
			}
			err = a.add(cmd.Context(), ref, true)
		}
		if err != nil {
			return err
		}
	}
	for _, ref := range refs {
		if err := a.add(cmd.Context(), ref, false); err != nil {
			return err
		}
	}
	return a.finish(log)
}

func (o *waitOptions) aimAtNamespaces(ctx context.Context, d *directory) error {
	watched := &o.live.options
	if len(watched.Namespaces) == 0 {
		watched.Namespaces = []string{d.Namespace}
	}
	if o.config.Namespaces = slices.Compact(slices.Sorted(slices.Values(watched.Namespaces))); o.live.allNamespaces {
		o.config.Namespaces = []string{""}
	}
	for _, namespace := range o.config.Namespaces {
		pods := metav1.APIResource{Version: "v1", Name: "pods", Namespaced: true}
		if _, err := d.names(ctx, pods, namespace, 1); apierrors.IsForbidden(err) {
			return fmt.Errorf("the pods of %s may not be listed, so success would mean nothing; "+
				"grant list and watch on pods", cmp.Or(namespace, "all namespaces"))
		}
	}
	return nil
}

type aimer struct {
	*waitOptions
	*directory
	namespace string
	denied    map[[3]string]bool // by group, kind and namespace
	skipped   []string
}

func (a *aimer) add(ctx context.Context, ref observation.Ref, named bool) error {
	watched := &a.live.options
	// A kind that is not served yet may come with the same manifests. Its scope is then unknown, and either is watched.
	kind, served := a.kindOf(ref.Group(), ref.Kind)
	if ref.Namespace = cmp.Or(ref.Namespace, a.namespace); served && !kind.Namespaced {
		ref.Namespace = ""
	}
	if !served && ref.BuiltIn() {
		return fmt.Errorf("%s: the cluster has no kind %s in %s", phrase.Object(ref), ref.Kind, ref.APIVersion)
	}
	inert := ref.BuiltIn() && !health.HasRollout(ref.Kind)
	secret := inert && ref.Kind == "Secret"
	switch denied := served && a.isDenied(ctx, kind, ref.Namespace); {
	case !named && inert && (denied || secret && !watched.Secrets):
		a.skipped = append(a.skipped, phrase.Object(ref))
		return nil
	case denied:
		return fmt.Errorf("%s cannot be waited for; grant list and watch on %s", phrase.Object(ref),
			strings.TrimSuffix(kind.Name+"."+kind.Group, "."))
	case secret && !watched.Secrets:
		return fmt.Errorf("%s cannot be waited for, since Secrets are not read; add --secrets", phrase.Object(ref))
	}
	if slices.Contains(a.config.Objects, ref) {
		return nil
	}
	a.config.Objects = append(a.config.Objects, ref)
	if ref.Namespace == "" || !served {
		watched.AlsoKinds = append(watched.AlsoKinds, phrase.Resource(ref))
	}
	// A custom object's definition says whether to expect a status of it.
	if !ref.BuiltIn() {
		watched.AlsoKinds = append(watched.AlsoKinds, "customresourcedefinitions")
	}
	if ref.Namespace != "" {
		watched.Namespaces = append(watched.Namespaces, ref.Namespace)
	} else if ref.BuiltIn() && ref.Kind == "Namespace" {
		watched.Namespaces = append(watched.Namespaces, ref.Name)
	}
	return nil
}

// isDenied finds at the start what would otherwise show only as a timeout.
func (a *aimer) isDenied(ctx context.Context, kind metav1.APIResource, namespace string) bool {
	key := [3]string{kind.Group, kind.Kind, namespace}
	if _, asked := a.denied[key]; !asked && (kind.Name != "secrets" || a.live.options.Secrets) {
		_, err := a.names(ctx, kind, namespace, 1)
		a.denied[key] = apierrors.IsForbidden(err)
	}
	return a.denied[key]
}

func (a *aimer) finish(log *waitLog) error {
	if len(a.config.Objects) == 0 {
		return fmt.Errorf("none of the objects can be waited for: %s may not be listed, or are Secrets, "+
			"which need --secrets", phrase.List(a.skipped))
	}
	if len(a.skipped) > 0 {
		log.say("Not waiting for %s, which cannot be seen and would be ready at once", phrase.List(a.skipped))
	}
	watched := &a.live.options
	watched.AlsoKinds = slices.Compact(slices.Sorted(slices.Values(watched.AlsoKinds)))
	if len(watched.Namespaces) == 0 {
		watched.Namespaces = []string{a.namespace}
	}
	return nil
}
