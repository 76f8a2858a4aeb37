package engine_test

import "testing"

func TestLogsThatEndInASummary(t *testing.T) {
	const (
		cutOff = "1:M 02 Mar 2026 11:59:57.754 # Internal error in RDB reading offset 0, function at rdb.c:3249 -> Unexpected EOF reading RDB file\n"
		report = "[info] 0 keys read\n[info] 0 expires\n[info] 0 already expired\n"
	)
	scenarios(t, map[string]func(*cluster){
		"the error that it stands for is quoted": func(c *cluster) {
			c.crashes("a/edge", "[ALERT] (1) : config : Proxy 'public': unable to find required default_backend: 'shop_pool'.\n"+
				"[ALERT] (1) : config : Fatal errors found in configuration.")
			c.expect("crashloop bad_config Deployment/a/edge", "shop_pool")
		},
		"a report after the last dated record is no work": func(c *cluster) {
			c.crashes("a/cache", cutOff+report)
			c.expect("crashloop corrupt_data Deployment/a/cache", "RDB")
		},
		"but a later dated record is": func(c *cluster) {
			c.crashes("a/cache", cutOff+"1:M 02 Mar 2026 11:59:58.001 * Ready to accept connections\n"+report)
			c.expect("crashloop unknown Deployment/a/cache")
		},
	})
}
