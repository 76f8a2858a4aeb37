package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"golang.org/x/crypto/bcrypt"
	certutil "k8s.io/client-go/util/cert"
)

const registryConfig = `
version: 0.1
log: {level: error, accesslog: {disabled: true}}
storage: {filesystem: {rootdirectory: %q}}
http: {addr: "%s:443", tls: {certificate: %q, key: %q}}
%s
`

// pushImages pushes every layout, and lists the images that a node starts with.
const pushImages = `
names() { jq -r '.manifests[].annotations["org.opencontainers.image.ref.name"]' "$1/index.json"; }
for layout in "$1"/images/*; do
	for name in $(names "$layout"); do
		skopeo copy --quiet --preserve-digests --dest-cert-dir "$2" "oci:$layout:$name" "docker://registry.lab/$name"
	done
done
names "$1/images/base" | sed 's,^,registry.lab/,' >"$2/images"
`

// startRegistries serves the same images twice: to anyone, and to one user.
func (l *lab) startRegistries(ctx context.Context) error {
	certificate, key := l.file("public", "registry.crt"), l.file("registry.key")
	certificatePEM, keyPEM, certErr := certutil.GenerateSelfSignedCertKey("registry.lab", nil, []string{"private.lab"})
	password, hashErr := bcrypt.GenerateFromPassword([]byte(pullPassword), bcrypt.MinCost)
	if err := errors.Join(certErr, hashErr,
		os.WriteFile(certificate, certificatePEM, 0o600),
		os.WriteFile(key, keyPEM, 0o600),
		os.WriteFile(l.file("htpasswd"), append([]byte("lab:"), password...), 0o600),
	); err != nil {
		return err
	}
	for address, auth := range map[string]string{
		registryAddress: "",
		privateAddress:  fmt.Sprintf("auth: {htpasswd: {realm: lab, path: %q}}", l.file("htpasswd")),
	} {
		ready := func() error {
			connection, err := new(net.Dialer).DialContext(ctx, "tcp", address+":443")
			if err != nil {
				return err
			}
			return connection.Close()
		}
		config := fmt.Sprintf(registryConfig, l.file("registry"), address, certificate, key, auth)
		if err := l.serve(ctx, "registry-"+address, config, ready, "docker-registry", "serve", "CONFIG"); err != nil {
			return err
		}
	}
	_, err := shell(ctx, pushImages, l.tools, l.file("public"))
	return err
}
