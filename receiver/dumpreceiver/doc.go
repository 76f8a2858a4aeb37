//go:generate mdatagen metadata.yaml

// Package dumpreceiver reads saved input once, when the collector starts. It takes all that docs/inputs.md lists.
// The diagnosis processor judges it on the input's own clock, and emits only the outcome.
//
//	receivers:
//	  rootspan_dump:
//	    paths: [must-gather.tar.gz, install.log]
//
// A path that does not exist stops the collector from starting. Input that is over a limit, or in which nothing is
// understood, is logged as an error, and the page gives the reason.
package dumpreceiver
