import { fieldsOf, type FieldSpec, type HttpMethod, type Operation } from '../../core/index.js';

export const API_PREFIX = '/api/v1';

/** Where each of an operation's fields travels in a REST call. */
export interface Route {
  method: HttpMethod;
  path: string;
  status: 200 | 201;
  pathFields: FieldSpec[];
  queryFields: FieldSpec[];
  bodyFields: FieldSpec[];
}

export function routeOf({ route, input, creates, bodyField }: Operation): Route {
  const [method, path] = route.split(' ') as [HttpMethod, string];
  const inPath = ({ name }: FieldSpec): boolean => path.includes(`{${name}}`);
  const others = fieldsOf(input).filter((field) => !inPath(field));
  const spread = (field: FieldSpec): readonly FieldSpec[] =>
    field.name === bodyField && field.type.kind === 'shape' ? fieldsOf(field.type.shape()) : [field];
  const hasBody = method !== 'GET' && method !== 'DELETE';
  return {
    method,
    path,
    status: creates ? 201 : 200,
    pathFields: fieldsOf(input).filter(inPath),
    queryFields: hasBody ? [] : others,
    bodyFields: hasBody ? others.flatMap(spread) : [],
  };
}
