package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"debug/elf"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// The Dockerfile makes the same image.
const (
	entrypoint = "/otelcol-rootspan"
	user       = "65532:65532"
)

var machines = map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}

func build(arch, path, version string) (v1.Image, error) {
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := checkBinary(arch, binary); err != nil {
		return nil, err
	}
	files, err := filesystem(binary)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil }
	layer, err := tarball.LayerFromOpener(open,
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressionLevel(gzip.DefaultCompression),
		tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: user, Entrypoint: []string{entrypoint}, Labels: map[string]string{
			"org.opencontainers.image.title":    "otelcol-rootspan",
			"org.opencontainers.image.version":  version,
			"org.opencontainers.image.licenses": "Apache-2.0",
		}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// checkBinary refuses one that would fail only on a node.
func checkBinary(arch string, binary []byte) error {
	program, err := elf.NewFile(bytes.NewReader(binary))
	switch {
	case err != nil:
		return fmt.Errorf("it is not a Linux program: %w", err)
	case program.Machine != machines[arch]:
		return fmt.Errorf("it is built for %s, and the architectures are amd64 and arm64", program.Machine)
	case slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }):
		return errors.New("it needs a C library, and the image has none; build it with CGO_ENABLED=0")
	}
	return nil
}

func filesystem(binary []byte) ([]byte, error) {
	var roots, files bytes.Buffer
	for root := range bundle.Roots() {
		// A PEM file cannot say that a root is trusted only up to a date, so those are left out.
		if root.Constraint == nil {
			roots.Write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate}))
		}
	}
	writer := tar.NewWriter(&files)
	err := errors.Join(
		add(writer, "etc/", 0o755, nil),
		add(writer, "etc/ssl/", 0o755, nil),
		add(writer, "etc/ssl/certs/", 0o755, nil),
		add(writer, "etc/ssl/certs/ca-certificates.crt", 0o644, roots.Bytes()),
		add(writer, strings.TrimPrefix(entrypoint, "/"), 0o755, binary),
		writer.Close())
	return files.Bytes(), err
}

// add writes a file, or a folder if the name ends in a slash. It belongs to root and has no date.
func add(writer *tar.Writer, name string, mode int64, data []byte) error {
	if err := writer.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(data))}); err != nil {
		return err
	}
	_, err := writer.Write(data)
	return err
}
