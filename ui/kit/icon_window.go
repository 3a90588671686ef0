package kit

// The icons of the window's own controls.
const (
	IconCompact Icon = "M3 4.5H21V19.5H3ZM12 11.5H18V16.5H12Z"
	IconExpand  Icon = "M14 4H20V10M20 4L14 10M10 20H4V14M4 20L10 14"
	IconPower   Icon = "M12 3V11M7 6.2A8 8 0 1 0 17 6.2"
)
