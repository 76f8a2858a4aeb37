//go:generate mdatagen metadata.yaml

// Package reportexporter shows diagnoses without a backend: on standard output, as a page that it serves, and as a
// page that it keeps in a file. docs/backends.md#the-page describes the page.
//
//	exporters:
//	  rootspan_report:
//	    page: # present and empty: http://localhost:7668
//
// The page shows log lines and object names to whoever reaches it, so set `auth` and `tls` before it leaves
// loopback. With neither, a server on loopback answers only to `localhost` and to IP addresses.
package reportexporter
