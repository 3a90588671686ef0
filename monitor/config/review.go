package config

// Review is the [review] section.
type Review struct {
	Alert bool `toml:"alert" label:"A turn's green tests look doubtful"`
}

func defaultReview() Review { return Review{Alert: true} }
