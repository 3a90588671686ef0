package config

// Review is the [review] section.
type Review struct {
	Alert bool `toml:"alert" label:"A turn's green tests look doubtful" help:"A test was edited or skipped to get there, or the last run failed."`
	Drift bool `toml:"drift" label:"Ask about a new topic" help:"On the session's card and in the band. It sends no notification."`
}

func defaultReview() Review { return Review{Alert: true, Drift: true} }
