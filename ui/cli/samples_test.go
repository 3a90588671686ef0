package cli

import (
	"hash/crc32"
	"reflect"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// fullness is how much of a sample is filled in.
type fullness string

const (
	// full has a value in every field, and one item in every list.
	full fullness = "full"
	// blank has one item in every list of objects, and no values.
	blank fullness = "blank"
	// empty is the zero value.
	empty fullness = "empty"
)

// samples gives what each form of each command prints. The names are those of the outlines in docs.
func samples(f fullness) map[string]public.Document {
	snap, report := sample[state.Snapshot](f), sample[state.RepoReport](f)
	listeners := sample[[]state.Listener](f)
	if f == full {
		// A verdict needs a real bucket, and a port is either killable or has a refusal.
		snap.Repos[0].Checks[0].Bucket = state.CheckFailed
		report.Checks[0].Bucket = state.CheckFailed
		snap.System.Leaks[0].Processes[0].Machine = "" // Another machine's leaks are left out.
		killable := listeners[0]
		killable.Refusal = ""
		listeners = append(listeners, killable)
	}
	guards := map[string]bool{}
	for _, name := range state.Guards {
		guards[name] = f == full
	}
	result := public.Result(sample[string](f))
	return map[string]public.Document{
		"status":          public.Status(&snap),
		"session":         public.Session(sample[state.SessionDetail](f)),
		"usage":           public.Usage(sample[state.UsageReport](f)),
		"sessions":        public.Sessions(sample[[]state.UsageRow](f)),
		"where":           public.Where(sample[[]state.PlanWindowReport](f)),
		"folders":         public.Folders(sample[[]state.HistoryFolder](f)),
		"forget":          public.Forget(sample[state.HistoryFolder](f)),
		"ports":           public.Ports(listeners),
		"system":          public.System(sample[state.Machine](f)),
		"memory":          public.Memory(sample[state.Memory](f)),
		"ci":              public.CI(report),
		"review":          public.Review(sample[state.Review](f)),
		"review --turn":   public.TurnCalls(sample[[]state.TurnCall](f)),
		"audit":           public.Audit(sample[state.AuditReport](f)),
		"handoff":         public.Handoff(sample[state.HandoffText](f)),
		"explain":         public.Explain(sample[state.Recap](f)),
		"when-idle":       public.WhenIdle(sample[state.IdleReport](f), snap.Sessions),
		"guard":           public.Guards(guards),
		"autostart":       public.Autostart(f == full),
		"doctor":          public.Doctor(f == full, sample[[]state.Diagnosis](f)),
		"next":            public.Next(sample[state.Visit](f)),
		"status --waybar": public.Waybar(sample[string](f), sample[string](f), sample[[]string](f), state.FirstLimit(snap.Limits)),
		"metrics":         public.Metrics(sampleMetrics(f)),
		"machine":         public.Machines(snap.Machines),
		"machine list":    public.Machines(snap.Machines),
		"machine add":     result,
		"machine remove":  result,
		"dismiss":         result,
		"warm":            result,
		"compact":         result,
		"model":           result,
		"effort":          result,
		"connect":         result,
		"disconnect":      result,
		"guard NAME":      result,
	}
}

// sampleMetrics has its labels set apart, since fill makes no maps.
func sampleMetrics(f fullness) []state.Metric {
	metrics := sample[[]state.Metric](f)
	if f == full {
		metrics[0].Samples[0].Labels = map[string]string{"machine": state.LocalMachine}
	}
	return metrics
}

func sample[T any](f fullness) (value T) {
	if f != empty {
		fill(reflect.ValueOf(&value).Elem(), "Text", f, nil)
	}
	return value
}

// fill makes each value from the name of its field, so that a field that is copied from the wrong one
// shows, and a new field changes no other. within lists the structs that hold v.
func fill(v reflect.Value, name string, f fullness, within []reflect.Type) {
	switch {
	case isObject(v.Type()):
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				fill(v.Field(i), field.Name, f, append(within, v.Type()))
			}
		}
	case v.Kind() == reflect.Slice:
		item := v.Type().Elem()
		first := slices.Index(within, item)
		nestedTwice := first >= 0 && slices.Contains(within[first+1:], item)
		if nestedTwice || (f == blank && !isObject(item)) {
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), name, f, within)
	case f == blank:
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), name, f, within)
	default:
		fillScalar(v, name)
	}
}

func isObject(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]()
}

func fillScalar(v reflect.Value, name string) {
	number := int64(crc32.ChecksumIEEE([]byte(name))%9000 + 1000)
	seconds := time.Duration(number) * time.Second
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		noon := time.Date(2027, 1, 2, 12, 0, 0, 0, time.FixedZone("not UTC", 3600))
		v.Set(reflect.ValueOf(noon.Add(seconds)))
	case v.Type() == reflect.TypeFor[time.Duration]():
		v.SetInt(int64(seconds))
	case v.Kind() == reflect.String:
		v.SetString(name)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(number)
	case v.CanUint():
		v.SetUint(uint64(number))
	case v.CanFloat():
		v.SetFloat(float64(number) / 1000)
	}
}
