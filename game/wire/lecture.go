package wire

// ReturnCode gives a lecture's visitor the code with which they come back as
// themselves. Prompts show it too. With this, a client can keep it in sight
// during a round, and print it when the connection is lost.
type ReturnCode struct{ Code string }

func (*ReturnCode) kind() Kind        { return KindReturnCode }
func (m *ReturnCode) fields(c *coder) { c.name(&m.Code) }
