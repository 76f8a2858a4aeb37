package engine_test

import "testing"

func TestAGenericStatusIsSharpened(t *testing.T) {
	const (
		kind   = "example.com/v1/Widget"
		absent = "error processing spec.data[0] (key: payments/live-token), err: Secret does not exist"
	)
	generic := func(c *cluster) {
		c.apply(kind, "a/token", "", failing("SyncError", "could not get data from provider"))
	}
	scenarios(t, map[string]func(*cluster){
		"by its event": func(c *cluster) {
			generic(c)
			c.event(kind, "a/token", "UpdateFailed", absent, 9)
			c.expect("stuck missing_reference Widget/a/token", "payments/live-token")
		},
		"by its controller's log": func(c *cluster) {
			generic(c)
			c.deployment("ops/controller", 1, running)
			c.log("ops/controller-0", false, `{"level":"error","msg":"Reconciler error","name":"token","error":"`+absent+`"}`)
			c.expect("stuck missing_reference Widget/a/token", "payments/live-token")
		},
		"by an event that no rule fits": func(c *cluster) {
			generic(c)
			c.event(kind, "a/token", "UpdateFailed", "the drawer is jammed", 9)
			c.expect("stuck unknown Widget/a/token", "jammed")
		},
	})
}
