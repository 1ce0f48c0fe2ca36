export { CredentialFile } from '../home/credential-file';
