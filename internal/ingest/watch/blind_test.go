package watch

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootspan/rootspan/internal/model/observation"
)

const (
	podsPath = "/api/v1/pods"
	// soon is how long a failing list may go untold.
	soon = 20 * time.Second
)

var listFaults = map[string]struct {
	fault fault
	says  string
}{
	"no answer":           {hang, "no answer in 12s.*holds the request"},
	"half an answer":      {stallAfter(`{"kind":"List",`), "stopped partway.*holds the request"},
	"401":                 {refuse(401, ""), "401 Unauthorized.*log in again"},
	"429":                 {refuse(429, "1"), "429 Too Many Requests.*throttling"},
	"429 for a long time": {refuse(429, "100"), "429 Too Many Requests.*throttling"},
	"500":                 {refuse(500, ""), "500 Internal Server Error.*is failing"},
	"503":                 {refuse(503, "5"), "503 Service Unavailable.*is failing"},
}

func TestFailingListIsSoonAGapWithItsReason(t *testing.T) {
	for name, test := range listFaults {
		for path, want := range map[string][2]string{
			podsPath:                  {"unavailable Pod", "listed Pod"},
			"/apis/example.com/v1/k0": {"unavailable k0", "listed k0"},
			"/apis":                   {"unavailable API discovery", "restored API discovery"},
			"/api/v1":                 {"unavailable API discovery", "restored API discovery"},
		} {
			t.Run(name+" for "+path, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					m := &model{customKinds: 1, streams: true, fault: test.fault.at(path)}
					s := m.run(t)
					gap := s.within(soon, want[0]).Coverage
					assert.Regexp(t, test.says, gap.Text)
					assert.NotContains(t, gap.Text, "Grant")
					m.set(nil)
					s.next(want[1])
				})
			})
		}
	}
}

func TestOneShotRunEndsSoonWithoutProgress(t *testing.T) {
	for name, test := range listFaults {
		for _, path := range []string{podsPath, "/apis", "/apis/example.com/v1/*"} {
			t.Run(name+" for "+path, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					m, s, began := &model{customKinds: 200, fault: test.fault.at(path)}, &stream{t: t}, time.Now()
					err := m.watcher(t).Once(t.Context(), 0, s.sink)
					assert.LessOrEqual(t, time.Since(began), 30*time.Second)
					switch path {
					case "/apis":
						assert.Regexp(t, test.says, err)
					case podsPath:
						assert.Regexp(t, test.says, s.find("unavailable Pod").Coverage.Text)
					default:
						assert.Len(t, slices.Compact(slices.Sorted(slices.Values(s.gaps()))), m.customKinds)
					}
				})
			})
		}
	}
}

func TestHungKindsDoNotHoldUpTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &model{customKinds: 100, fault: fault(hang).at("/apis/example.com/v1/k[1-3]?")}
		s := m.run(t)
		time.Sleep(soon)
		assert.Equal(t, 70, s.count("listed k"))
	})
}

func manyPods(count int) *model {
	m := &model{}
	for i := range count {
		m.add("pods", fmt.Sprintf("p%05d", i))
	}
	return m
}

func isLaterPage(r *http.Request) bool { return r.FormValue("continue") != "" }

func TestListThatStallsBetweenPagesGoesOnFromThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := manyPods(pageSize + 1)
		m.set(fault(hang).when(isLaterPage))
		s := m.run(t)
		s.within(soon, "unavailable Pod")
		m.set(nil)
		s.next("listed Pod")
		assert.Equal(t, 1, s.count("listing Pod"))
		assert.Equal(t, pageSize+1, s.count("state Pod"))
	})
}

func TestSlowListIsWaitedForWhileItMakesProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, s := manyPods(30), &stream{t: t}
		m.set(fault(func(r *http.Request) *http.Response {
			return streamed(r, func(w io.Writer) {
				for part := range strings.SplitAfterSeq(m.page(r), "}},") {
					pass(r.Context(), 10*time.Second)
					fmt.Fprint(w, part)
				}
			})
		}).at(podsPath).when(func(r *http.Request) bool { return !isWatch(r) }))
		require.NoError(t, m.watcher(t).Once(t.Context(), 0, s.sink))
		assert.Equal(t, 30, s.count("state Pod"))
		assert.Empty(t, s.gaps())
	})
}

func TestServerThatIsOnlySlowGetsToAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &model{fault: fault(func(r *http.Request) *http.Response {
			pass(r.Context(), 40*time.Second)
			return nil
		}).at(podsPath)}
		s := m.run(t)
		s.within(soon, "unavailable Pod")
		s.next("listed Pod")
	})
}

func TestSlowSinkIsNoFaultOfTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, s := manyPods(2*queueLength), &stream{t: t}
		m.streams, m.customKinds = true, 50
		require.NoError(t, m.watcher(t).Once(t.Context(), 0, func(ctx context.Context, batch []observation.Observation) error {
			time.Sleep(time.Minute)
			return s.sink(ctx, batch)
		}))
		assert.Equal(t, 2*queueLength, s.count("state Pod"))
		assert.Empty(t, s.gaps())
	})
}

func TestExpiredListWithNoWayOnIsReadInOneRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := manyPods(pageSize + 1)
		m.set(refuse(http.StatusGone, "").when(isLaterPage))
		s := m.run(t)
		s.within(soon, "listed Pod")
		s.find("state Pod/shop/p00500")
		assert.Empty(t, s.gaps())
	})
}

func TestListsArePagedWhereStreamingFails(t *testing.T) {
	for name, refusal := range map[string]fault{
		"turned off":       refuse(422, ""),
		"held by a proxy":  hang,
		"ignored":          stallAfter(`{"type":"ADDED","object":{"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"shop","name":"p00000"}}}`),
		"ended early":      func(*http.Request) *http.Response { return answer(200, "") },
		"etcd cannot tell": stallAfter(`{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","code":500}}`),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := manyPods(2)
				m.customKinds = 100
				m.set(refusal.when(isStream).at("/api/v1/*"))
				s := m.run(t)
				s.within(5*time.Second, "state Pod/shop/p00001")
				s.next("listed Pod")
				time.Sleep(5 * time.Second)
				assert.Equal(t, 100, s.count("listed k"))
				assert.Empty(t, s.gaps())
			})
		})
	}
}

func TestSilentWatchIsRenewedWithinAMinute(t *testing.T) {
	for resource, kind := range map[string]string{"pods": "Pod", "k0": "k0"} {
		t.Run(resource, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := &model{customKinds: 1, fault: stallAfter("").when(func(r *http.Request) bool { return isWatch(r) && !isStream(r) })}
				s := m.run(t)
				s.next("synced")
				time.Sleep(time.Second)
				m.set(nil) // the watches that are open stay silent
				m.add(resource, "new")
				s.within(time.Minute, "state "+kind+"/shop/new")
				assert.Equal(t, 1, s.count("listed "+kind), "the watch resumes, and so misses no write")
				assert.Empty(t, s.gaps())
			})
		})
	}
}

func TestWatchThatKeepsFailingIsAGapAndListsStandIn(t *testing.T) {
	for name, test := range map[string]struct {
		fault        fault
		status, says string
	}{
		"silent":      {stallAfter(""), "unavailable", "open and silent"},
		"no headers":  {hang, "unavailable", "open and silent"},
		"empty":       {func(*http.Request) *http.Response { return answer(200, "") }, "unavailable", "ends at once"},
		"throttled":   {refuse(429, "1"), "unavailable", "throttling"},
		"only listed": {refuse(403, ""), "forbidden", "Grant this rule"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := &model{fault: test.fault.when(isWatch).at(podsPath)}
				s := m.run(t)
				s.next("synced")
				assert.Contains(t, s.within(time.Minute, test.status+" watch of pods").Coverage.Text, test.says)
				time.Sleep(10 * time.Minute)
				m.add("pods", "new")
				s.within(time.Minute, "state Pod/shop/new")
				assert.Zero(t, s.count("restored"))
				m.set(nil)
				s.next("restored watch of pods")
			})
		})
	}
}

func TestRevokedAccessIsAGapWithinAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &model{}
		s := m.run(t)
		s.next("synced")
		time.Sleep(time.Second)
		m.set(refuse(http.StatusForbidden, "").at(podsPath))
		assert.Contains(t, s.within(time.Minute, "forbidden Pod").Coverage.Text, "Grant this rule")
		assert.Equal(t, []string{"forbidden Pod"}, s.gaps())
	})
}

func TestQuietKindThatOutlivesItsHistoryIsNoGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &model{}
		s := m.run(t)
		s.next("synced")
		time.Sleep(5 * time.Minute)
		var told atomic.Bool
		m.set(refuse(http.StatusGone, "").when(func(*http.Request) bool { return !told.Swap(true) }).at(podsPath))
		time.Sleep(10 * time.Minute)
		assert.Equal(t, 2, s.count("listed Pod"))
		assert.Empty(t, s.gaps())
	})
}

func TestQuietClusterWith500CustomKindsHasNoGapAndFewRequests(t *testing.T) {
	for inUse, most := range map[int]float64{0: 3.5, 50: 5, 500: 16} {
		synctest.Test(t, func(t *testing.T) {
			m := &model{customKinds: 500, streams: true}
			for i := range inUse {
				m.add(fmt.Sprint("k", i), "one")
			}
			s := m.run(t)
			time.Sleep(3 * time.Minute)
			const period = 6 * time.Minute
			before := m.requestCount()
			time.Sleep(period)
			perSecond := float64(m.requestCount()-before) / period.Seconds()
			t.Logf("%d kinds with objects: %.1f requests a second", inUse, perSecond)
			assert.Less(t, perSecond, most)
			assert.Equal(t, 500, s.count("listed k"))
			assert.Empty(t, s.gaps())
		})
	}
}
