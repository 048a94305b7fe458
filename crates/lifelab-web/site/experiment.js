// Runs one experiment, which comes with the compiled module. The page stops it by ending this worker.

import init, { onPanic, runExperiment } from "./lifelab.js";

onmessage = async ({ data: { module, memory, bytes } }) => {
  try {
    await init({ module_or_path: module });
    onPanic(postMessage.bind(self));
    runExperiment(bytes, memory);
    close();
  } catch (error) {
    postMessage(String(error));
  }
};
