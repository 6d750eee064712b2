package exec

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Ask is an expression whose values an Oracle gives. The oracle is asked once for
// each distinct combination of the inputs, and its answers are remembered.
type Ask struct {
	Inputs []Input
	// NewOracle is called once in each worker.
	NewOracle func() (Oracle, error)
}

// Input is a value that an answer depends on.
type Input struct {
	Expr
	// Prefix, unless it is 0, says that only so many of a text's first characters
	// matter. So the date of a timestamp is asked for once a day, and not once a second.
	Prefix int
	// Timestamp says that the texts are dates with times, as a column gives them.
	Timestamp bool
}

// Oracle knows the values of an expression. It belongs to one goroutine at a time.
type Oracle interface {
	// Answer calls give with the value for each of the block's Rows, in order. The
	// block's columns are the inputs.
	Answer(inputs *cell.Block, give func(cell.Value)) error
	Close()
}

// memo is what one worker remembers of an oracle's answers.
type memo struct {
	oracle  Oracle
	inputs  cell.Block
	keys    []*cell.Vector
	seen    tuples
	answers cell.Block // one column, with a row for each combination seen

	// By answer: where its text is in the current block, if copiedAt is the current call.
	copies   []uint64
	copiedAt []uint32
	calls    uint32

	asked  int  // rows since the memo was last emptied
	futile bool // too few inputs recur for remembering to pay
}

func (a *Ask) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	out := e.newVector()
	m, err := a.memoOf(e)
	if err == nil {
		err = m.answer(e, a.Inputs, rows, out)
	}
	if err != nil {
		e.fail(err)
		clear(out.Kinds)
	}
	return out
}

func (a *Ask) memoOf(e *evaluator) (*memo, error) {
	if m := e.memos[a]; m != nil {
		return m, nil
	}
	oracle, err := a.NewOracle()
	if err != nil {
		return nil, err
	}
	m := &memo{oracle: oracle, keys: make([]*cell.Vector, len(a.Inputs))}
	m.inputs.Columns = make([]cell.Vector, len(a.Inputs))
	m.answers.Reset(1)
	e.memos[a] = m
	return m, nil
}

func (m *memo) answer(e *evaluator, inputs []Input, rows []uint32, out *cell.Vector) error {
	m.forgetIfFull()
	b := e.block
	for i, input := range inputs {
		m.keys[i] = input.evaluate(e, rows)
		m.inputs.Columns[i] = *m.keys[i]
		if input.Prefix > 0 && !m.futile {
			m.keys[i] = input.prefixes(e, m.keys[i], rows)
		}
	}
	m.inputs.Source, m.inputs.Arena = b.Source, b.Arena
	if m.futile {
		next := 0
		return m.ask(rows, func(v cell.Value) {
			b.Store(out, rows[next], v)
			next++
		})
	}
	m.asked += len(rows)
	m.seen.number(b, m.keys, rows)
	if err := m.ask(m.seen.firsts, func(v cell.Value) { m.answers.Append(0, v) }); err != nil {
		m.forget() // some of what was seen has no answer
		return err
	}
	m.recall(b, rows, out)
	return nil
}

func (m *memo) ask(rows []uint32, give func(cell.Value)) error {
	if len(rows) == 0 {
		return nil
	}
	m.inputs.Rows = rows
	return m.oracle.Answer(&m.inputs, give)
}

func (m *memo) forgetIfFull() {
	const mostBytes = 3 << 20
	if m.seen.size()+len(m.answers.Arena) < mostBytes {
		return
	}
	m.futile = m.asked < 2*m.seen.len()
	m.forget()
}

func (m *memo) forget() {
	m.seen.reset()
	m.answers.Reset(1)
	m.asked = 0
}

// recall gives each row its remembered answer. A text is copied to the block once.
func (m *memo) recall(b *cell.Block, rows []uint32, out *cell.Vector) {
	m.calls++
	answers := &m.answers.Columns[0]
	m.copies, m.copiedAt = extend(m.copies, len(answers.Kinds)), extend(m.copiedAt, len(answers.Kinds))
	for i, id := range m.seen.ids {
		kind, bits := answers.Kinds[id], answers.Bits[id]
		if kind >= cell.Text {
			if m.copiedAt[id] != m.calls {
				m.copies[id], m.copiedAt[id] = b.Keep(m.answers.Bytes(bits)), m.calls
			}
			bits = m.copies[id]
		}
		out.Put(rows[i], kind, bits)
	}
}

// prefixes returns the parts of some texts that matter.
func (in Input) prefixes(e *evaluator, texts *cell.Vector, rows []uint32) *cell.Vector {
	out := e.newVector()
	for _, row := range rows {
		kind, bits := texts.Kinds[row], texts.Bits[row]
		if kind == cell.Text {
			bits = cell.Shorten(bits, in.prefixLength(e.block.Bytes(bits)))
		}
		out.Put(row, kind, bits)
	}
	return out
}

func (in Input) prefixLength(text []byte) int {
	const plain = len("2024-01-31 13:05:00")
	switch {
	case len(text) <= in.Prefix:
		return len(text)
	case !in.Timestamp:
		if isASCII(text[:in.Prefix]) { // so that characters are bytes
			return in.Prefix
		}
		return len(text)
	case len(text) <= plain:
		return in.Prefix
	case text[plain] == '.' && string(text[plain-2:plain]) == "59":
		return len(text) // rounding could carry it into the next minute
	}
	// An offset can show in the answer, so one more character keeps such times apart.
	return in.Prefix + one(text[len(text)-len("+00:00")] == '+')
}
