package leaderextension

import (
	"context"
	"time"

	"go.uber.org/zap"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const looksPerLease = 5

// campaign keeps trying for the Lease, or keeps renewing it.
//
// client-go's elector is made for controllers, which must stop when in doubt.
// A watcher must not: the loss of the API server is what it has to report. So a
// leader steps down only when it sees a successor, a standby counts only the
// time in which it could see the Lease, and a candidate that cannot see it and
// knows of no leader leads without it.
type campaign struct {
	*election
	identity string

	holding bool // the present term rests on the Lease
	rival   bool // another was last seen to hold it
	// version is the Lease's when last read, and unchangedSince when that was first seen with no failure since.
	version        string
	unchangedSince time.Time
	failingSince   time.Time
}

func (c *campaign) run(ctx context.Context) {
	ticker := time.NewTicker(c.config.LeaseDuration / looksPerLease)
	defer ticker.Stop()
	for {
		if err := c.look(ctx); err == nil {
			c.failingSince = time.Time{}
		} else if ctx.Err() == nil {
			c.failed(err)
		}
		select {
		case <-ticker.C:
		case <-c.annotated:
		case <-ctx.Done():
			c.resign(context.WithoutCancel(ctx))
			return
		}
	}
}

func (c *campaign) look(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, c.config.LeaseDuration/2)
	defer cancel()
	lease, err := c.api.lease(ctx)
	if apierrors.IsNotFound(err) {
		lease, err = &coordinationv1.Lease{}, nil
	}
	if err != nil {
		return err
	}
	if lease.ResourceVersion != c.version {
		c.version, c.unchangedSince = lease.ResourceVersion, time.Now()
	}
	holder := holderOf(lease)
	other := holder != "" && holder != c.identity
	if other && time.Since(c.unchangedSince) < c.durationOf(lease) {
		c.standBy(holder)
		return nil
	}
	// A Lease that is vacant was given up by somebody who led in the meantime.
	c.rival, c.holding = false, c.holding && (holder == c.identity || lease.ResourceVersion == "")
	return c.claim(ctx, lease)
}

func holderOf(lease *coordinationv1.Lease) string {
	if lease.Spec.HolderIdentity == nil {
		return ""
	}
	return *lease.Spec.HolderIdentity
}

// durationOf goes by the holder's setting, which differs from ours during an upgrade.
func (c *campaign) durationOf(lease *coordinationv1.Lease) time.Duration {
	if seconds := lease.Spec.LeaseDurationSeconds; seconds != nil {
		return time.Duration(*seconds) * time.Second
	}
	return c.config.LeaseDuration
}

func (c *campaign) standBy(holder string) {
	if !c.rival {
		c.logger.Info("Standing by", zap.String("leader", holder))
	}
	c.rival, c.holding = true, false
	c.end()
}

func (c *campaign) claim(ctx context.Context, lease *coordinationv1.Lease) error {
	now := metav1.NowMicro()
	if holderOf(lease) != c.identity {
		lease.Spec.AcquireTime = &now
	}
	lease.Spec.HolderIdentity, lease.Spec.RenewTime = &c.identity, &now
	lease.Spec.LeaseDurationSeconds = new(int32((c.config.LeaseDuration + time.Second - 1) / time.Second))
	c.annotate(&lease.ObjectMeta)
	switch err := c.api.putLease(ctx, lease); {
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err),
		apierrors.IsInvalid(err) && lease.ResourceVersion == "":
		return nil // another was quicker, and the next look shows who
	case err != nil:
		return err
	case c.holding:
		c.confirm(now.Time)
		return nil
	}
	inherited, err := c.api.values(ctx, "")
	switch {
	case apierrors.IsForbidden(err):
		c.logger.Warn("Cannot read what the last leader left, so its diagnoses open anew; grant get, "+
			"patch and create on the ConfigMap", zap.Error(err))
	case err != nil && !apierrors.IsNotFound(err):
		return err
	}
	c.logger.Info("Leading", zap.String("identity", c.identity))
	c.holding = true
	c.begin(inherited, now.Time)
	return nil
}

func (c *campaign) failed(err error) {
	c.version = ""
	if c.failingSince.IsZero() {
		c.failingSince = time.Now()
		c.logger.Warn("Cannot read or write the Lease; whoever leads goes on", zap.Error(err))
	}
	if !c.rival && c.Term().Err() != nil && time.Since(c.failingSince) >= c.config.LeaseDuration {
		c.logger.Warn("Leading without the Lease, since no other leader is known", zap.Error(err))
		c.begin(nil, time.Time{})
	}
}

// resign lets a standby take over at its next look.
func (c *campaign) resign(ctx context.Context) {
	c.end()
	if !c.holding {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.LeaseDuration/looksPerLease)
	defer cancel()
	lease, err := c.api.lease(ctx)
	if err == nil && holderOf(lease) == c.identity {
		lease.Spec.HolderIdentity = nil
		err = c.api.putLease(ctx, lease)
	}
	if err != nil {
		c.logger.Warn("Cannot give up the Lease, so the standby waits for it to run out", zap.Error(err))
	}
}
