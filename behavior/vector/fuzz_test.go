package vector

import (
	"testing"
)

// A model that is accepted must score or give an error, never panic or loop.
func FuzzDecodeModel(f *testing.F) {
	const width = 3
	people := crowd(1, 5, 3)
	for _, person := range people {
		for i := range person {
			person[i] = person[i][:width]
		}
	}
	// The judges are made by hand, since trained ones are too large to mutate well.
	for _, j := range []*judge{
		nil,
		{Selected: []int{0, 2}, Axes: axes{{0.6, 0.8}}, Forest: forest{{{Upper: 2, Value: 0.5}, {Value: 1}, {Value: 0}}}},
		{Selected: []int{1}, SVM: &svm{}},
	} {
		m, err := Learn(Recipe{Shrink: 0.2, Freedom: 4, Independent: 2}, people, 1)
		if err != nil {
			f.Fatal(err)
		}
		m.Judge = j
		data, err := m.Encode()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := DecodeModel(data, width)
		if err != nil {
			return
		}
		probe, own := people[0][0], people[1]
		if scores, err := m.Compare(probe, own, m.Cohort(people[2:])); err == nil && scores.Compared > width {
			t.Errorf("it compared %d of %d measurements", scores.Compared, width)
		}
		_, _ = m.Tails(probe, own)
		_, _ = m.Bearing(probe, own)
		_, _ = m.Cosines(people[0], own)
	})
}
