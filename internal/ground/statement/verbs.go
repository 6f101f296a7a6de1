package statement

func (p *parser) statement() *Statement {
	s := &Statement{Limit: NoLimit}
	switch s.Verb = Verb(p.takeOne("SELECT", "INSERT", "UPDATE", "DELETE", "SHOW", "DESCRIBE", "DESC")); s.Verb {
	case Select:
		return p.query()
	case Insert:
		p.insert(s)
	case Update:
		p.update(s)
	case Delete:
		p.need("FROM")
		s.Table = p.table()
		alias := p.alias()
		s.Where = p.clause("WHERE")
		s.unqualify(alias)
	case Show:
		p.show(s)
	case Describe, "DESC":
		if p.ahead(1).kind != end && !p.ahead(1).is(";") {
			p.take("TABLE")
		}
		s.Verb, s.Table = Describe, p.table()
	default:
		p.expected("SELECT, SHOW TABLES, DESCRIBE, INSERT, UPDATE or DELETE")
	}
	return s
}

func (p *parser) show(s *Statement) {
	switch {
	case p.take("COLUMNS", "FROM"):
		s.Verb, s.Table = Describe, p.table()
	case p.takeOne("TABLES", "ENTITIES", "OBJECTS", "REPORTS") == "":
		p.expected("TABLES")
	case p.take("LIKE"):
		s.Like = p.pattern()
	}
}

func (p *parser) insert(s *Statement) {
	p.need("INTO")
	if s.Table = p.table(); !p.next().is("(") {
		p.expected("the names of the columns, in brackets")
	}
	s.Columns = enclosed(p, p.column)
	p.need("VALUES")
	s.Values = list(p, MaxBytes, func() []*Expr {
		row := enclosed(p, p.value)
		if len(row) != len(s.Columns) {
			p.fail("a row has %d values for %d columns", len(row), len(s.Columns))
		}
		return row
	})
}

func (p *parser) update(s *Statement) {
	s.Table = p.table()
	alias := p.alias()
	p.need("SET")
	s.Values = [][]*Expr{list(p, maxItems, func() *Expr {
		s.Columns = append(s.Columns, p.column())
		p.need("=")
		return p.value()
	})}
	s.Where = p.clause("WHERE")
	s.unqualify(alias)
}
