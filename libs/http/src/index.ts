export { attachment } from './attachment.js';
export { Endpoint, requireDeclaredAccess } from './endpoint.js';
export { IdParam, idSchema, InputPipe, uncheckedSchema } from './input.js';
export {
  bearerToken,
  MAX_BODY_BYTES,
  PRIVATE_HEADERS,
  problemOf,
  ProblemFilter,
  refusalFor,
  refusalHeaders,
  sendProblem,
} from './problem.js';
