package watch

import (
	"net"
	"time"
)

// A process that wakes for each update spends several times more on waking than on the update.
const (
	// coalescePause is how long the next updates are left to gather in the socket.
	coalescePause = 40 * time.Millisecond
	// A pause after which busyBytes are waiting could hold up the server, so none follows for busyFor.
	busyBytes = 512 << 10
	busyFor   = time.Second
)

// coalescingConn reads a trickle in fewer, larger pieces. What comes after a quiet moment is read at once.
type coalescingConn struct {
	net.Conn
	// drained is set when the last read emptied the socket. gathered counts the bytes since it was emptied
	// the time before.
	drained   bool
	gathered  int
	busyUntil time.Time
}

func (c *coalescingConn) Read(p []byte) (int, error) {
	if c.drained {
		if now := time.Now(); c.gathered >= busyBytes {
			c.busyUntil = now.Add(busyFor)
		} else if now.After(c.busyUntil) {
			time.Sleep(coalescePause)
		}
		c.gathered = 0
	}
	n, err := c.Conn.Read(p)
	c.drained, c.gathered = n < len(p), c.gathered+n
	return n, err
}
