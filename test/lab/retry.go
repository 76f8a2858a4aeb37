package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"
)

const quotedConsole = 4 << 10

// How long each try may take. The first is short, to get past a hang, and the last is for a slow host.
var (
	bootLimits = []time.Duration{2 * time.Minute, 4 * time.Minute, 10 * time.Minute}
	pullLimits = []time.Duration{8 * time.Minute, 20 * time.Minute}
)

// retryBoot boots a guest again when it fails, since one under emulation now and then hangs as it starts.
// Each failure is logged with the end of the console, which the next try overwrites.
func retryBoot(
	ctx context.Context, console string, limits []time.Duration, boot func(limit time.Duration) error,
) (err error) {
	for _, limit := range limits {
		if err != nil {
			log.Printf("Booting again, since %v", err)
		}
		if err = boot(limit); err == nil || ctx.Err() != nil {
			return err
		}
		printed, _ := os.ReadFile(console) // absent if QEMU did not start, which err says
		err = fmt.Errorf("%w\nThe guest's console ends with:\n%s", err, printed[max(0, len(printed)-quotedConsole):])
	}
	return err
}
