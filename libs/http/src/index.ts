export { Endpoint, requireDeclaredAccess } from './endpoint.js';
export { idSchema, InputPipe, uncheckedSchema } from './input.js';
export { bearerToken, ProblemFilter, refusalFor, refusalHeaders, sendProblem } from './problem.js';
