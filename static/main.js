import "./composer.js";
import "./dialogs.js";
import "./inspector.js";
import "./upload.js";
import { restoreConversation } from "./conversation.js";
import { restoreSettings } from "./settings.js";

// A share link's page comes with its message, and with that message's settings.
const shared = document.querySelector(".turn");
restoreSettings(shared);
restoreConversation(shared);
