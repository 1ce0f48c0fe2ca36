export { StoredCredentials } from '../home/stored-credentials';
