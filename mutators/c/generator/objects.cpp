#include <algorithm>
#include <bit>

#include <fmt/ranges.h>

#include "mutators/c/generator/expressions.h"
#include "mutators/c/generator/storage.h"
#include "mutators/c/suite.h"

namespace emifuzz::mutators::c::generator {
namespace {

constexpr std::size_t kMostParameters = 6;

/// Machines align the types of 64 bits and more in different ways.
Type member_type(Draft& draft) {
  const Type type = palette_type(draft);
  return type != kLongDouble && (type.bits < 33 || draft.policy.has(Extension::same_machine)) ? type : kInt;
}

Member bit_field(Draft& draft, std::string path) {
  Random& random = draft.random;
  Type type = member_type(draft);
  if (type.is_floating() || type.is_boolean() || type == Type{128, type.is_signed} ||
      !draft.policy.has(Extension::gnu) || random.percent(50))
    type = {32, random.percent(50)};
  const int width = random.percent(35) ? random.one_of({1, 1, 2, 8, 16, 64}) : random.between(1, type.bits);
  return {std::move(path), type, std::min(width, type.bits == 32 ? 31 : type.bits)};
}

Element any_element_type(Draft& draft, const Needs& needs) {
  if (needs.dimensions < 2 && draft.random.percent(draft.policy.record_chance)) return any_record(draft);
  if (needs.dimensions == 0 && draft.random.percent(draft.policy.vector_chance)) return any_vector(draft);
  const Type type = palette_type(draft);
  return element_of(type == kLongDouble && needs.dimensions > 0 ? kDouble : type);
}

/// Returns the nearest storage that such an object can have here.
Storage settled(Draft& draft, Storage storage, const Object& object) {
  const Function& function = draft.function();
  if (object.element.type() == kLongDouble) return storage == Storage::global ? storage : Storage::local;
  if (object.dimensions.size() > 1 || (object.is_array() && object.element.is_record() &&
                                       storage != Storage::pointer && storage != Storage::parameter))
    return Storage::input;
  if (storage != Storage::parameter) return storage;
  const bool has_room = !function.is_sealed && function.own.size() < kMostParameters + function.loops.size();
  return has_room && (draft.is_in_helper() || (object.is_scalar() && object.element.type().is_plain()))
             ? storage
             : Storage::input;
}

/// The top of a function sees its parameters and the file's variables.
Term initial_value(Draft& draft, const Object& object, const Type& type) {
  if (object.storage != Storage::local || draft.random.percent(std::min(draft.policy.constant_chance, 40)))
    return constant_for(draft, type);
  const std::vector<Object*> known = objects_in_scope(draft, [](const Object& other) {
    return other.is_scalar() && !other.is_pointer &&
           (other.storage == Storage::parameter || other.is_at_file_scope());
  });
  if (known.size() < 2 && std::cmp_less(known.size(), draft.policy.variables))
    return any_place(draft, new_object(draft, {element_of(type == kLongDouble ? kInt : type), 0, false,
                                               Storage::parameter}))
        .value;
  return known.empty() ? constant_for(draft, type) : any_place(draft, *draft.random.pick(known)).value;
}

void initialise(Draft& draft, Object& object) {
  std::vector<Type> types;
  for (const Member& member : object.element.members) types.push_back(member.type);
  if (object.is_array())
    object.dimensions[0] =
        object.storage == Storage::local ? draft.random.between(1, 4) : draft.random.one_of({1, 4, 9, 20});
  types.resize(static_cast<std::size_t>(object.is_array() ? object.dimensions[0]
                                                          : std::max(std::min(object.element.lanes, 16),
                                                                     static_cast<int>(types.size()))),
               types.front());
  std::vector<std::string> texts;
  object.usual = {};
  for (std::size_t index = 0; index < types.size(); ++index) {
    const Term value = initial_value(draft, object, types[index]);
    const Term held = draft.arithmetic().cast(types[index], value);
    const std::string text = (value.type.is_floating() || types[index].is_floating() ? held : value).bare();
    texts.push_back(object.element.is_record() ? object.element.members[index].path + " = " + text : text);
    object.usual = object.is_scalar() ? held.usual : object.usual.with(held.usual);
  }
  object.initializer = object.is_scalar() ? texts.front() : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

/// A pointer at file scope starts out at an object that is there too.
void make_pointer(Draft& draft, Object& pointer) {
  pointer.is_pointer = true;
  const Object::Target target = target_for(draft, pointer);
  const bool may_be_global = target.object->is_at_file_scope() && !target.object->is_pointer;
  pointer.storage = may_be_global && draft.random.percent(50) ? Storage::global : Storage::local;
  pointer.initializer = address_of(target, pointer);
  pointer.point_at(target);
}

}  // namespace

Element element_of(const Type& type) { return {type.spelling(), {{"", type}}}; }

Element any_record(Draft& draft) {
  Random& random = draft.random;
  if (!draft.records.empty() && random.percent(85)) return random.pick(draft.records);
  Element record{"struct " + draft.file_scope_name()};
  const int bit_field_chance = random.one_of({0, 0, 60, 100});
  std::string members;
  for (int number = 0, count = random.one_of({2, 2, 3, 3, 4, 5, 7}); number < count; ++number) {
    const std::string path = fmt::format(".f{}", number);
    const Member member =
        random.percent(bit_field_chance) ? bit_field(draft, path) : Member{path, member_type(draft)};
    const int length = member.width == 0 && random.percent(12) ? random.between(2, 3) : 0;
    // A plain bit-field may lack a sign.
    members += fmt::format("{}{} f{}{}; ", member.width != 0 && member.type == kInt ? "signed " : "",
                           member.type.spelling(), number,
                           member.width != 0 ? fmt::format(" : {}", member.width)
                           : length != 0     ? fmt::format("[{}]", length)
                                             : "");
    if (length == 0) record.members.push_back(member);
    for (int index = 0; index < length; ++index)
      record.members.push_back({fmt::format("{}[{}]", path, index), member.type});
  }
  const bool is_packed = draft.policy.has(Extension::gnu) && random.percent(12);
  draft.declare(
      fmt::format("{} {{ {}}}{};", record.spelling, members, is_packed ? " __attribute__((packed))" : ""));
  return draft.records.emplace_back(std::move(record));
}

Element vector_of(Draft& draft, const Type& lane, int lanes) {
  for (const Element& vector : draft.vectors)
    if (vector.type() == lane && vector.lanes == lanes) return vector;
  const std::string name = draft.file_scope_name();
  draft.declare(fmt::format("typedef {} {} __attribute__((vector_size({})));", lane.spelling(), name,
                            lanes * lane.bits / 8));
  return draft.vectors.emplace_back(Element{name, {{"", lane}}, lanes});
}

Element any_vector(Draft& draft) {
  Random& random = draft.random;
  if (!draft.vectors.empty() && random.percent(85))
    return random.percent(60) ? draft.vectors.front() : random.pick(draft.vectors);
  Type lane = palette_type(draft);
  if (lane.sort == Type::Sort::bit_precise || lane.bits > 64 || lane.is_boolean())
    lane = {8, random.percent(50)};
  return vector_of(draft, lane,
                   std::clamp(random.one_of({32, 64, 64, 128, 128, 128, 256, 256, 512}) / lane.bits, 2, 64));
}

Object& new_object(Draft& draft, const Needs& needs) {
  Random& random = draft.random;
  const Policy& policy = draft.policy;
  Object object{.element = needs.element ? *needs.element : any_element_type(draft, needs),
                .dimensions = std::vector(needs.dimensions, 1),
                .is_writable = needs.is_writable};
  Storage storage =
      needs.storage.value_or((needs.is_writable ? policy.write_storage : policy.read_storage).draw(random));
  // Only the inputs give a loop other values at each turn of each call.
  if (object.is_array() && !needs.storage && storage != Storage::pointer && random.percent(80))
    storage = draft.is_in_helper() ? Storage::parameter : Storage::input;
  object.storage = settled(draft, storage, object);
  object.possible = object.element.is_record() ? Interval{-1e300L, 1e300L} : object.element.type().limits();
  object.usual = unknown("", kInt).usual;
  if (object.storage == Storage::input && !needs.is_writable && object.element.type().is_floating() &&
      !object.element.is_record())
    object.possible = {-kLargestFloatInput, kLargestFloatInput};

  if (object.storage == Storage::pointer) {
    make_pointer(draft, object);
  } else if (object.storage == Storage::parameter) {
    object.is_pointer =
        draft.is_in_helper() && (object.is_array() || random.percent(needs.is_writable    ? 70
                                                                     : object.is_scalar() ? 8
                                                                                          : 40));
    object.is_restrict =
        object.is_pointer && policy.has(Extension::gnu) && random.percent(object.is_array() ? 45 : 10);
  } else if (object.storage != Storage::input) {
    initialise(draft, object);
  }
  object.is_volatile =
      !needs.storage && !object.is_pointer && object.is_scalar() && random.percent(policy.volatile_chance);
  object.name = object.is_at_file_scope() ? draft.file_scope_name()
                                          : draft.local_name(object.is_pointer                      ? 'p'
                                                             : object.storage == Storage::parameter ? 'a'
                                                                                                    : 'v');
  Object& kept = draft.objects.emplace_back(std::move(object));
  if (!kept.is_at_file_scope()) draft.function().own.push_back(&kept);
  return kept;
}

std::vector<Object*> objects_in_scope(Draft& draft, const std::function<bool(const Object&)>& passes) {
  std::vector<Object*> found = draft.function().own;
  std::ranges::copy(draft.function().walkers, std::back_inserter(found));
  for (Object& object : draft.objects)
    if (object.is_at_file_scope()) found.push_back(&object);
  std::erase_if(found, [&](const Object* object) { return object->is_hidden || !passes(*object); });
  return found;
}

Object::Target target_for(Draft& draft, const Object& pointer) {
  Random& random = draft.random;
  // A global pointer outlives a helper's variables, and what `restrict` promises cannot be handed on.
  const bool needs_file_scope = pointer.is_at_file_scope();
  const std::vector<Object*> fitting = objects_in_scope(draft, [&](const Object& object) {
    return object.element.spelling == pointer.element.spelling && object.is_writable && !object.is_volatile &&
           (!object.is_pointer || (pointer.storage == Storage::parameter && !object.is_restrict &&
                                   object.is_array() == pointer.is_array())) &&
           (pointer.is_array() ? object.dimensions.size() == 1 : object.dimensions.size() < 2) &&
           (!needs_file_scope || object.is_at_file_scope() ||
            (!draft.is_in_helper() && object.storage != Storage::parameter));
  });
  Object* object =
      fitting.empty() || pointer.is_restrict || random.percent(35) ? nullptr : random.pick(fitting);
  if (object == nullptr) {
    const bool is_local =
        !needs_file_scope && !pointer.is_restrict && random.percent(pointer.is_array() ? 15 : 45);
    object = &new_object(draft, {pointer.element, pointer.dimensions.size(), true,
                                 is_local ? Storage::local : Storage::input});
    // Nothing else may touch what a restricted pointer points at.
    if (pointer.is_restrict) object->is_writable = false, object->is_hidden = true;
  }
  return {object, object->is_array() ? random.one_of({0, 0, 0, 1, 1, 2, 3, 8}) : 0};
}

std::string address_of(const Object::Target& target, const Object& pointer) {
  const Object& object = *target.object;
  if (!object.is_array()) return object.is_pointer ? object.name : "&" + object.name;
  if (!pointer.is_array()) return fmt::format("&{}[{}]", object.name, target.offset);
  return target.offset == 0 ? object.name : fmt::format("{} + {}", object.name, target.offset);
}

}  // namespace emifuzz::mutators::c::generator
