package state

import "testing"

// A repeated id or place would leave the order to that of the declarations.
func TestEachTabHasAPlaceOfItsOwn(t *testing.T) {
	for i := 1; i < len(Tabs); i++ {
		above, below := Tabs[i-1], Tabs[i]
		if got, floor := declaredTabs[below].place, declaredTabs[above].place; got <= floor {
			t.Errorf("place of %s: got %d, want more than the %d of %s", below, got, floor, above)
		}
	}
}
