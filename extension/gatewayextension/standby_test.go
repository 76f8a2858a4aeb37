package gatewayextension

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/rootspan/rootspan/internal/leader"
)

func TestOnlyAStandbysRefusalIsTriedAgain(t *testing.T) {
	standby, down := status.Error(codes.Unavailable, leader.ErrStandby.Error()), errors.New("connection refused")
	for name, answers := range map[string][]error{
		"the leader is next": {standby, standby, nil},
		"the next is down":   {standby, down},
		"nobody leads":       slices.Repeat([]error{standby}, maxTries),
	} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			err := passStandby(func() {}, func() {})(t.Context(), "Export", nil, nil, nil, func(context.Context, string, any, any, *grpc.ClientConn, ...grpc.CallOption) error {
				calls++
				return answers[calls-1]
			})
			assert.Equal(t, answers[len(answers)-1], err, name)
			assert.Len(t, answers, calls, name)
		})
	}
}
