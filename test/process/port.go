package process

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// These lie below the ports that the kernel gives to outgoing connections and to listeners on port 0.
const firstPort, lastPort = 20000, 32000

// claims holds each port's number as a UDP port until the process ends, so that no other test gets the same one.
var claims sync.Map

// FreePort returns a loopback port that is free, and stays free until its server starts.
func FreePort() int {
	var listen net.ListenConfig
	var err error
	for range 1000 {
		port := firstPort + rand.IntN(lastPort-firstPort)
		address := fmt.Sprint("127.0.0.1:", port)
		var claim net.PacketConn
		if claim, err = listen.ListenPacket(context.Background(), "udp", address); err != nil {
			continue
		}
		claims.Store(port, claim)
		var listener net.Listener
		if listener, err = listen.Listen(context.Background(), "tcp", address); err == nil {
			_ = listener.Close()
			return port
		}
	}
	panic(fmt.Errorf("find a free port on loopback: %w", err))
}
