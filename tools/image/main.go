// Command image writes the collector's image as an OCI archive, with no Docker
// engine and no base image. The same binaries give the same bytes.
//
//	image -name NAME:TAG -o FILE ARCH=BINARY...
package main

import (
	"archive/tar"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func main() {
	log.SetFlags(0)
	name := flag.String("name", "", "the image's `NAME:TAG`")
	output := flag.String("o", "", "the `FILE` to write")
	flag.Parse()
	if err := run(*name, *output, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(name, output string, binaries []string) error {
	colon := strings.LastIndex(name, ":")
	if colon <= strings.LastIndex(name, "/") || output == "" || len(binaries) == 0 {
		return errors.New("usage: image -name NAME:TAG -o FILE ARCH=BINARY")
	}
	tag := name[colon+1:]
	platforms := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, argument := range binaries {
		arch, binary, _ := strings.Cut(argument, "=")
		image, err := build(arch, binary, tag)
		if err != nil {
			return fmt.Errorf("%s: %w", argument, err)
		}
		platforms = mutate.AppendManifests(platforms, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
	}

	dir, err := os.MkdirTemp("", "rootspan-image-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	// containerd, and so Docker and kind, name an image by the first; other tools go by the second.
	names := map[string]string{"io.containerd.image.name": name, "org.opencontainers.image.ref.name": tag}
	addendum := mutate.IndexAddendum{Add: platforms, Descriptor: v1.Descriptor{Annotations: names}}
	if _, err := layout.Write(dir, mutate.AppendManifests(empty.Index, addendum)); err != nil {
		return err
	}
	return archive(dir, output)
}

func archive(dir, output string) error {
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	writer := tar.NewWriter(file)
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(os.DirFS(dir), name)
		if err != nil {
			return err
		}
		return add(writer, name, 0o644, data)
	})
	return errors.Join(err, writer.Close(), file.Close())
}
