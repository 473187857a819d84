package machine

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/pleat/pleat/engine/internal/memory"
)

// The words that Go's objects hold are found from their types, so that a new
// field cannot be forgotten. A layout says where in a type they may be.
type layout struct {
	kind   layoutKind
	of     reflect.Type
	fields []fieldLayout // of a struct
	key    *layout       // of a map
	elem   *layout
	hides  bool // it is a hider
}

type fieldLayout struct {
	offset uintptr
	*layout
}

type layoutKind uint8

const (
	aWord layoutKind = iota
	aStruct
	anArray
	aSlice
	aMap
	aPointer
	anInterface
	aCodePointer
	aPool
)

// A hider is a struct that keeps words in another form, such as a string.
type hider interface{ markRoots(mark func(word)) }

var layouts struct {
	sync.Mutex
	known map[reflect.Type]*layout
}

// layoutOf returns nil for a type that holds no words.
func layoutOf(t reflect.Type) *layout {
	layouts.Lock()
	defer layouts.Unlock()
	if layouts.known == nil {
		layouts.known = map[reflect.Type]*layout{
			reflect.TypeFor[word]():         {kind: aWord},
			reflect.TypeFor[*memory.Pool](): {kind: aPool},
			// These are marked by other means.
			reflect.TypeFor[*Program](): nil, reflect.TypeFor[*Machine](): nil, reflect.TypeFor[registers](): nil,
			reflect.TypeFor[*store](): nil, reflect.TypeFor[*atomTable](): nil,
			// These lie in the pool, and may have been freed.
			reflect.TypeFor[*subgoal](): nil, reflect.TypeFor[*consumer](): nil,
		}
	}
	return lay(t)
}

func lay(t reflect.Type) *layout {
	if l, ok := layouts.known[t]; ok {
		return l
	}
	// Only this package's types and generic ones can mention words.
	own := t.PkgPath() == reflect.TypeFor[word]().PkgPath()
	if !own && t.PkgPath() != "" && !strings.HasSuffix(t.Name(), "]") {
		return nil
	}
	l := &layout{of: t}
	layouts.known[t] = l // for a recursive type
	switch t.Kind() {
	case reflect.Struct:
		l.kind, l.hides = aStruct, reflect.PointerTo(t).Implements(reflect.TypeFor[hider]())
		for i := range t.NumField() {
			if part := lay(t.Field(i).Type); part != nil {
				l.fields = append(l.fields, fieldLayout{t.Field(i).Offset, part})
			}
		}
	case reflect.Array:
		l.kind, l.elem = anArray, lay(t.Elem())
	case reflect.Slice:
		l.kind, l.elem = aSlice, lay(t.Elem())
	case reflect.Map:
		l.kind, l.key, l.elem = aMap, lay(t.Key()), lay(t.Elem())
	case reflect.Pointer:
		if l.kind, l.elem = aPointer, lay(t.Elem()); t == reflect.TypeFor[*instr]() {
			l.kind = aCodePointer
		}
	case reflect.Interface:
		if l.kind = anInterface; own {
			return l
		}
	}
	if l.fields == nil && l.key == nil && l.elem == nil && !l.hides {
		l, layouts.known[t] = nil, nil
	}
	return l
}

// An object is a value on Go's heap.
type object struct {
	at     unsafe.Pointer
	layout *layout
}

// walkValue marks what can be reached from *p.
func walkValue[T any](k *marker, p *T) {
	k.follow(object{unsafe.Pointer(p), layoutOf(reflect.TypeFor[T]())})
}

func (k *marker) follow(o object) {
	if o.at != nil && !k.seen[o] {
		k.seen[o], k.objects = true, append(k.objects, o)
	}
}

func (k *marker) walk(p unsafe.Pointer, l *layout) {
	switch l.kind {
	case aWord:
		k.mark(*(*word)(p))
	case aStruct:
		for _, f := range l.fields {
			k.walk(unsafe.Add(p, f.offset), f.layout)
		}
		if l.hides {
			reflect.NewAt(l.of, p).Interface().(hider).markRoots(k.mark)
		}
	case anArray:
		k.walkEach(p, l.of.Len(), l)
	case aSlice:
		s := reflect.NewAt(l.of, p).Elem()
		k.walkEach(s.UnsafePointer(), s.Len(), l)
	case aMap:
		k.walkMap(reflect.NewAt(l.of, p).Elem(), l)
	case aPointer:
		if to := *(*unsafe.Pointer)(p); to != nil && l.elem == k.rule { // they are many, and in no circle but through code
			k.walk(to, l.elem)
		} else {
			k.follow(object{to, l.elem})
		}
	case anInterface:
		if v := reflect.NewAt(l.of, p).Elem().Elem(); v.IsValid() {
			k.walkCopy(v)
		}
	case aCodePointer:
		if in := *(**instr)(p); in != nil && !k.markCode(addressOf(in)) {
			k.follow(object{unsafe.Pointer(in), l.elem})
		}
	case aPool:
		k.markPool(*(**memory.Pool)(p))
	}
}

func (k *marker) walkEach(first unsafe.Pointer, n int, l *layout) {
	size := l.of.Elem().Size()
	for i := range uintptr(n) {
		k.walk(unsafe.Add(first, i*size), l.elem)
	}
}

func (k *marker) walkMap(m reflect.Value, l *layout) {
	if m.Len() == 0 {
		return
	}
	key, elem := reflect.New(l.of.Key()), reflect.New(l.of.Elem())
	for entry := m.MapRange(); entry.Next(); {
		if l.key != nil {
			key.Elem().SetIterKey(entry)
			k.walk(key.UnsafePointer(), l.key)
		}
		if l.elem != nil {
			elem.Elem().SetIterValue(entry)
			k.walk(elem.UnsafePointer(), l.elem)
		}
	}
}

func (k *marker) walkCopy(v reflect.Value) {
	if l := layoutOf(v.Type()); l != nil {
		copied := reflect.New(v.Type())
		copied.Elem().Set(v)
		k.walk(copied.UnsafePointer(), l)
	}
}
