package engine_test

import "testing"

func TestAnErrorWithNoAddressTakesThatOfTheAttempt(t *testing.T) {
	const traceback = "Traceback (most recent call last):\n  File \"app.py\", line 5, in <module>\n    sock.connect(sa)\n"
	both := func(c *cluster, log string) {
		c.crashes("a/audit", log)
		c.crashes("a/sms", log)
	}
	const connecting = "INFO connecting to broker mq.example.com:5672\n"
	scenarios(t, map[string]func(*cluster){
		"a timeout": func(c *cluster) {
			both(c, connecting+traceback+"TimeoutError: timed out")
			c.expect("crashloop response_timeout External//mq.example.com:5672", "+Deployment/a/audit", "+Deployment/a/sms")
		},
		"a refusal": func(c *cluster) {
			both(c, connecting+traceback+"ConnectionRefusedError: [Errno 111] Connection refused")
			c.expect("crashloop connection_refused External//mq.example.com:5672")
		},
		"but not after it went on": func(c *cluster) {
			c.crashes("a/sms", connecting+"INFO ready\n"+traceback+"TimeoutError: timed out")
			c.expect("crashloop deadline_exceeded Deployment/a/sms")
		},
	})
}
