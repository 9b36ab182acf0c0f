// In another site's frame, a browser withholds the cookie that Streamlit needs to accept an upload.

export function render({ data, setStateValue }) {
  if (data.known || window.top === window || document.cookie.includes(`${data.cookie}=`)) return;
  setStateValue("blocked", true);
}
