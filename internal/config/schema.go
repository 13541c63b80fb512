package config

import (
	"encoding/json"
	"reflect"
	"strings"
)

type object = map[string]any

// Schema returns a JSON Schema of config files, for the plugins that are registered.
// No key is required, since a file may extend another.
func Schema() []byte {
	schema := schemaOf(fresh(reflect.TypeFor[Config]()), "")
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "sentizoo config"
	schema["properties"].(object)["extends"] = object{"type": "string", "description": "A built-in config or a file that this one is laid over."}
	text, err := json.MarshalIndent(schema, "", " ")
	if err != nil {
		panic(err) // it holds only maps, lists and scalars
	}
	return append(text, '\n')
}

func schemaOf(v reflect.Value, tag reflect.StructTag) object {
	switch v.Kind() {
	case reflect.Pointer:
		return schemaOf(fresh(v.Type().Elem()), tag)
	case reflect.Struct:
		if b, ok := v.Addr().Interface().(block); ok {
			return blockSchema(b, optionsOf(v))
		}
		return closedSchema(optionsOf(v))
	case reflect.Map:
		item := object{"anyOf": []object{schemaOf(fresh(v.Type().Elem()), tag), {"type": "null"}}}
		return object{"type": "object", "propertyNames": object{"pattern": validName.String()}, "additionalProperties": item}
	case reflect.Slice:
		return object{"type": "array", "items": schemaOf(fresh(v.Type().Elem()), tag)}
	case reflect.Bool:
		return object{"type": "boolean", "default": v.Interface()}
	case reflect.String:
		if enum, ok := tag.Lookup("enum"); ok {
			return object{"enum": strings.Split(enum, ","), "default": v.Interface()}
		}
		return object{"type": []string{"string", "number"}}
	}
	schema := object{"type": "integer", "default": v.Interface()}
	if v.CanFloat() {
		schema["type"] = "number"
	}
	for name, keyword := range map[string]string{"min": "minimum", "max": "maximum", "below": "exclusiveMaximum"} {
		if limit, ok := tag.Lookup(name); ok {
			schema[keyword] = json.Number(limit)
		}
	}
	return schema
}

func closedSchema(options []option) object {
	properties := object{}
	for _, o := range options {
		property := schemaOf(o.value, o.tag)
		property["description"] = o.tag.Get("doc")
		properties[o.key] = property
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

// blockSchema closes a block's keys once its type is known.
func blockSchema(b block, common []option) object {
	schema := closedSchema(common)
	delete(schema, "additionalProperties")
	var names []string
	var cases []object
	for _, p := range b.choices() {
		then := closedSchema(pluginOptions(p.New()))
		properties := then["properties"].(object)
		properties["type"] = object{"description": p.Doc}
		for _, o := range common {
			properties[o.key] = true
		}
		names = append(names, p.Name)
		cases = append(cases, object{"if": object{"properties": object{"type": object{"const": p.Name}}, "required": []string{"type"}}, "then": then})
	}
	if len(names) > 0 {
		schema["properties"].(object)["type"], schema["allOf"] = object{"enum": names}, cases
	}
	return schema
}
