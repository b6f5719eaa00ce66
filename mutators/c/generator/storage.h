#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/generator/draft.h"

/// These functions make the objects of a draft, and read and write their parts.
namespace emifuzz::mutators::c::generator {

Element element_of(const Type& type);
/// These two return a type of the unit's, which they declare on first use.
Element any_record(Draft& draft);
Element vector_of(Draft& draft, const Type& lane, int lanes);
Element any_vector(Draft& draft);

/// `Needs` describes a new object. The policy chooses what it leaves open.
struct Needs {
  std::optional<Element> element;
  std::size_t dimensions = 0;
  bool is_writable = false;
  /// Where an object cannot have this storage, it gets the nearest that it can.
  std::optional<Storage> storage;
};

Object& new_object(Draft& draft, const Needs& needs);
/// Returns the objects that the current statement can name, and that pass the test.
std::vector<Object*> objects_in_scope(Draft& draft, const std::function<bool(const Object&)>& passes);
/// Returns an object, old or new, whose address can be given to a pointer.
Object::Target target_for(Draft& draft, const Object& pointer);
std::string address_of(const Object::Target& target, const Object& pointer);

/// A `Place` is one number of an object.
struct Place {
  Object* object;
  std::string lvalue;
  Type type;
  Term value;
};

/// Returns the lvalue of a whole element, with the subscripts that the policy likes for the loops around.
std::string any_element(Draft& draft, Object& object);
Place any_place(Draft& draft, Object& object);
/// The object must be a flat array or a vector. An index that may be too large is wrapped around.
Place place_at(Draft& draft, Object& object, const Term& index, std::size_t member = 0);
Place place_of(Object& object, const std::string& element, std::size_t member);

/// Returns an object to read, or one to write. In a loop that is mostly an array.
Object& any_source(Draft& draft);
Object& any_target(Draft& draft);
/// Returns a new scalar, which the rest of the current loop mostly leaves alone.
Place new_accumulator(Draft& draft, std::optional<Type> type = {});

/// Returns an assignment as an expression, and takes note of what the object may then hold.
std::string assignment(Draft& draft, const Place& place, const Term& value);
/// Declares a local that never changes. Later terms prefer it until it has been used.
Term define_value(Draft& draft, const Term& value, std::optional<Type> type = {});
/// The same, but the caller is sure to use it.
Term name_value(Draft& draft, const Term& value, Type type);
/// The same for the value of any expression, which may have side effects.
Term define_value(Draft& draft, const std::string& text, Type type);
/// Returns a copy of a value, of which the compiler knows nothing.
Term opaque(Draft& draft, const Term& value);
/// Returns a global that keeps this value, which the compiler cannot know.
Term global_constant(Draft& draft, int value);
/// Stores the values from number `first` on that nothing has used, so that they count.
void use_values(Draft& draft, std::size_t first);
/// Ends a function: stores or returns all that it has computed and that the harness would not see.
Term write_return(Draft& draft);

}  // namespace emifuzz::mutators::c::generator
