package kit

import (
	"image"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A sprite is rows of pixels, placed on an avatar's square. A dot is clear, B, S and L are the
// coat with its shade and its light, and the other letters are inks.
type sprite struct {
	x, y int
	rows []string
}

func art(x, y int, rows string) sprite { return sprite{x, y, strings.Fields(rows)} }

// draw puts the sprite on a picture, that many pixels below its own place.
func (s sprite) draw(picture *image.NRGBA, down int, coat [3]uint32) {
	coatInks := map[rune]uint32{'B': coat[0], 'S': coat[1], 'L': coat[2]}
	for y, row := range s.rows {
		for x, letter := range row {
			ink, known := coatInks[letter]
			if !known {
				ink, known = inks[letter]
			}
			if known {
				picture.SetNRGBA(s.x+x, s.y+y+down, rgb(ink))
			}
		}
	}
}

var inks = map[rune]uint32{
	'k': 0x2b2230, 'w': 0xffffff, 'p': 0xff8f9f,
	'g': 0xc9ced6, 'G': 0x7d8594, 'd': 0x555068, 'D': 0x3d394d,
	'y': 0xffd24a, 'Y': 0xe5a323, 'r': 0xe5484d, 'R': 0xae2f3c,
	't': 0xecd9a8, 'T': 0xc7ab70, 'n': 0x9a6238,
	'b': 0x4f86e8, 'N': 0x2f56a8, 'c': 0xb5ecff,
	'e': 0x4fd07d, 'E': 0x2b9a5c, 'v': 0x8e62dd, 'V': 0x6441ab,
}

// coats are the body's colour, its shade and its light.
var coats = [][3]uint32{
	{0xf09a76, 0xd97757, 0xffd0b5},
	{0x86d5b0, 0x58b48d, 0xcdf5df},
	{0x8fc0f7, 0x659ce0, 0xd3e8ff},
	{0xc3a6f5, 0x9f7fdc, 0xe8dbff},
	{0xf8b1cb, 0xe288ab, 0xffe0eb},
	{0xf6cf82, 0xdfab52, 0xffefc7},
	{0xb5d977, 0x8fb94e, 0xe4f5bd},
	{0x7fd6de, 0x50b2c0, 0xcdf4f5},
}

var body = art(3, 9, `
	...BBBBBBBB...
	.BBBBBBBBBBBB.
	.BBBBBBBBBBBB.
	BBBBBBBBBBBBBB
	BBBBBBBBBBBBBB
	BBBBBBBBBBBBBB
	BBBBBBBBBBBBBB
	BBBBBBBBBBBBBB
	BBBBBBBBBBBBBS
	SBBBBBBBBBBBSS
	.SSBBBBBBBSSS.
	..SSSSSSSSSS..`)

// markings tell apart agents of one coat.
var markings = []sprite{
	{},
	art(7, 19, `.LLLL. LLLLLL`),
	art(3, 13, `S............S .............. S............S`),
	art(5, 12, `.LL. LLLL LLLL LLLL .LL.`),
}

var (
	cheeks = art(4, 16, `pp........pp`)

	faceAwake  = art(6, 13, `wk....wk kk....kk kk....kk ........ ..k..k.. ...kk...`)
	faceKeen   = art(6, 13, `wk....wk kk....kk kk....kk ........ ...kk...`)
	faceBlink  = art(6, 15, `kk....kk ........ ...kk...`)
	faceGlad   = art(5, 14, `.kk....kk. k..k..k..k .......... ...kkkk... ....rr....`)
	faceDazed  = art(5, 13, `k.k....k.k .k......k. k.k....k.k .......... ....kk.... ...k..k...`)
	faceAsleep = art(5, 14, `k..k..k..k .kk....kk. .......... ....SS....`)

	feet      = art(5, 20, `.SS....SS. SSS....SSS`)
	leftStep  = art(5, 19, `.......... SSS....SS. .......SSS`)
	rightStep = art(5, 19, `.......... .SS....SSS SSS.......`)

	armDown = art(1, 16, `.B BB S.`)
	armUp   = art(1, 13, `B. BB .B`)
	hand    = art(17, 16, `BBB SSS`)

	flag  = art(18, 7, `nwdwd ndwdw nwdwd ndwdw n.... n.... n.... n.... n.... n.... n.... n....`)
	sweat = art(19, 9, `.c. .c. ccb cbb`)
	snore = art(19, 5, `bbbb ..b. .b.. bbbb`)
)

// outfits are each role's hat, and the tool in its hand.
var outfits = map[state.Role]struct{ hat, tool sprite }{
	state.Explorer: {art(1, 4, `
		........TT........
		......tttttt......
		....tttwtttttT....
		...tttwttttttTT...
		...ttttttttttTT...
		...nnnnnyynnnnn...
		.tttttttttttttttT.
		TTT............TTT`),
		art(18, 10, `.GGG. G...G ddddd dywyd dyyyd ddddd`)},
	state.Planner: {art(2, 1, `
		.........vvv....
		........vvvVV...
		.......vvvV.....
		......vvvvV.....
		......vyvvVV....
		.....vyyyvvV....
		....vvvyvvvVV...
		...vvvvvvvvyV...
		..VVVVVVVVVVVV..
		vvvvvvvvvvvvvvVV`),
		art(18, 10, `.GGG. wwwww wbbbw wwwww wbbww wwwww`)},
	state.Builder: {art(2, 4, `
		.......YY.......
		.....yyYYyy.....
		...yywyYYyyyY...
		..yywyyYYyyyyY..
		..yyyyyYYyyyyY..
		..yyyyyyyyyyYY..
		YYYYYYYYYYYYYYYY`),
		art(18, 10, `ggggG gGGGG .n... .n... .n... .n... .n... .n... .n...`)},
	state.Reviewer: {art(2, 2, `
		...dddddddddD...
		...dGdddddddD...
		...dGdddddddD...
		...dGdddddddD...
		...dddddddddD...
		...rrrrrrrrrR...
		...RRRRRRRRRR...
		d..dddddddddD..D
		dddddddddddddDDD`),
		art(18, 9, `.YYY. YwccY YcccY YcccY .YYY. .n... .n... .n... .n... .n...`)},
	state.Tester: {art(3, 3, `
		......ww......
		......wg......
		....eeeeee....
		..eeeeeeeeeE..
		.eGGGGeeGGGGE.
		.GwcccGGwcccG.
		dGccccGGccccGd
		EEGGGGEEGGGGEE`),
		art(18, 9, `..e.. .ggg. .cwc. .ccc. ceeec eeweE eeeEE`)},
	state.Researcher: {art(1, 4, `
		.......bbbb.......
		...bbbbbbbbbbbb...
		bbbbbbbbyybbbbbbbN
		.yNbbbbbbbbbbbbN..
		.y..NNNbbbbNNN....
		yy.NNNNNNNNNNNN...
		YY.NNNNNNNNNNNN...`),
		art(18, 10, `Rrrrr Ryyyr Rrrrr Rrrrr Rrrrr Rwwww`)},
	state.Writer: {art(1, 4, `
		.........R........
		.....rrrrRrr......
		..rrrrprrrrrrr....
		.rrrpprrrrrrrrrR..
		rrrrrrrrrrrrrrRR..
		RRrrrrrrrrrRRRR...
		.RRRDDDDDDDDDDD...`),
		art(19, 8, `pp gg yY yY yY yY yY yY yY yY tt k.`)},
	state.General: {art(3, 5, `
		......NN.........
		...bbbbbbbb......
		..bbbbwkwkbN.....
		.bbbbbkwkwbbN....
		.bbbbbbbbbbbN....
		NNNNNNNwwwwwwwwg.`),
		art(18, 11, `g..g g..G gggG .gG. .gG. .gG. .gG. .gG.`)},
}
