package kubectl

import (
	"strconv"
	"strings"
	"time"
)

// agePrefix marks a time that is known only as an age. Input cannot hold its
// control character, which the line reader removes.
const agePrefix = "\x01ago "

const day = 24 * time.Hour

var ageUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day, 'y': 365 * day}

// parseAge reads 99s, 2m23s, 3d2h or 2y45d.
func parseAge(text string) (time.Duration, bool) {
	var age time.Duration
	for parts := 0; text != "" && parts < 3; parts++ {
		rest := strings.TrimLeft(text, "0123456789")
		number, err := strconv.Atoi(text[:len(text)-len(rest)])
		if err != nil || rest == "" || ageUnits[rest[0]] == 0 || time.Duration(number) > 90*365*day/ageUnits[rest[0]] {
			return 0, false
		}
		if age, text = age+time.Duration(number)*ageUnits[rest[0]], rest[1:]; text == "" {
			return age, true
		}
	}
	return 0, false
}

func ago(age time.Duration) string { return agePrefix + age.String() }

func isAge(value string) bool { return strings.HasPrefix(value, agePrefix) }

func ageOf(value string) (time.Duration, bool) {
	age, err := time.ParseDuration(strings.TrimPrefix(value, agePrefix))
	return age, err == nil && isAge(value)
}

// moment reads a time or an age as kubectl prints them. It is empty for anything else.
func moment(value string) string {
	if age, ok := parseAge(value); ok {
		return ago(age)
	}
	layouts := []string{time.RFC1123Z, time.RFC3339, "2006-01-02 15:04:05 -0700 MST", "2006-01-02 15:04:05 -0700 -07"}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, value); err == nil && at.Unix() > 0 {
			return at.UTC().Format(time.RFC3339)
		}
	}
	return ""
}

// ResolveAges turns the ages in an object into times before now.
func ResolveAges(node any, now time.Time) {
	switch node := node.(type) {
	case tree:
		for key, value := range node {
			written, _ := value.(string)
			if !isAge(written) {
				ResolveAges(value, now)
			} else if age, ok := ageOf(written); ok {
				node[key] = now.Add(-age).UTC().Format(time.RFC3339)
			}
		}
	case []any:
		for _, item := range node {
			ResolveAges(item, now)
		}
	}
}

// Captured is the earliest moment at which the views of one object can have
// been printed: a time that they give, plus the age of something that came no
// sooner. It is zero where they hold no such pair.
func Captured(views []View) time.Time {
	var born time.Time
	var oldest time.Duration
	for _, v := range views {
		ages := []string{text(v.Object, "metadata.creationTimestamp")}
		for _, path := range []string{"status.startTime", "metadata.creationTimestamp"} {
			if at, err := time.Parse(time.RFC3339, text(v.Object, path)); err == nil {
				born = at
			}
		}
		if get(v.Object, "kind") == "Pod" {
			ages = nil // a pod may wait long for the start that a description shows
		}
		for _, event := range v.Events {
			if v.Rank == Description && event["reason"] != "FailedScheduling" && event["reason"] != "TriggeredScaleUp" {
				ages = append(ages, text(event, "firstTimestamp"))
			}
		}
		for _, written := range ages {
			if age, ok := ageOf(written); ok {
				oldest = max(oldest, age)
			}
		}
	}
	if born.IsZero() || oldest == 0 {
		return time.Time{}
	}
	return born.Add(oldest)
}
