package config

// Review is the [review] section.
type Review struct {
	Alert bool `toml:"alert" label:"Passing tests look doubtful" help:"For example, Claude edited or skipped a test."`
	Drift bool `toml:"drift" group:"context" label:"Point out a change of topic" help:"It shows on the session, with no notification."`
}

func defaultReview() Review { return Review{Alert: true, Drift: true} }
